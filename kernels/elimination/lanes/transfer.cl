// Moves a run of matrices between their buffers and the lanes of vectors.
#pragma once

#include "elimination/lanes/gauss_jordan.cl"
#include "elimination/passes.cl"

// A matrix with no gaps is one line of n² elements. Otherwise each row or column is a line.
typedef struct {
  Matrix first;  // with the lines as its columns
  bool by_rows;
  int length, count;
} Lines;

INLINE Lines lines_in(Matrix m) {
  const int n = SIDE ? SIDE : m.rows;
  const bool by_rows = m.col_step == 1;
  const Matrix first = by_rows ? transposed(m) : m;
  const bool is_one = first.col_step == n;
  return (Lines){first, by_rows, first.row_step != 1 ? 0 : is_one ? n * n : n, is_one ? 1 : n};
}

// The vectors of a line, the last of which ends with it.
#define FOR_VECTORS(start, length) \
  for (int v = 0, start = 0; v < (length); v += WIDTH, start = min(v, (length)-WIDTH))

// `flat` takes the elements in the order that they have in memory. Spare lanes repeat the last
// matrix.
INLINE void read_flat(const System* system, element_v* flat, Lanes from, Lines lines) {
  const int n = order_of(system);
  long offsets[WIDTH];
  FOR_ALL(lane, WIDTH) offsets[lane] = min(lane, system->matrices - 1) * from.lane_step * PARTS;
  if (lines.length < WIDTH) {
    FOR(line, n) FOR(i, n) {
      Planes_v x;
      FOR_ALL(lane, WIDTH)
      set_lane(&x, lane, load(address_of(lines.first, i, line) + offsets[lane]));
      flat[line * n + i] = x.whole;
    }
    return;
  }
  for (int line = 0; line < lines.count; ++line) FOR_VECTORS(start, lines.length) {
      const __global stored* first =
          lines.first.origin + (line * lines.first.col_step + start) * PARTS;
      element_v tile[WIDTH];
      FOR_ALL(lane, WIDTH) tile[lane] = load_v(first + offsets[lane]);
      transpose_tile(tile);
      FOR_ALL(k, WIDTH) flat[line * n + start + k] = tile[k];
    }
}

// Fills A, by way of the work matrix.
STAGE void gather(const System* RESTRICT system, const Lanes* RESTRICT input) {
  const Lanes from = *input;
  const int n = order_of(system);
  const Lines lines = lines_in(from.first);
  element_v* flat = system->work.origin;
  read_flat(system, flat, from, lines);
  FOR(i, n) FOR(j, n) {
    system->a.origin[i * LANES_PITCH(n) + j] =
        conjugate_if_v(from.first.conjugate, lines.by_rows ? flat[i * n + j] : flat[j * n + i]);
  }
}

// X = C·X̂·R, one lane at a time. A lane that is not `wanted` leaves its matrix alone.
INLINE void write_by_lane(const System* system, mask_v wanted) {
  const int n = order_of(system);
  const Indices writes = {wanted};
  NO_UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
    if (!writes.lane[lane]) continue;
    Matrix x = system->x.first;
    x.origin += lane * system->x.lane_step * PARTS;
    FOR(j, n) {
      const Planes_v* from = (const Planes_v*)row_of(system, 0) + j;
      const int col = origins_of(system->state)[j * WIDTH + lane];
#pragma unroll 4
      for (int i = 0; i < n; ++i) write(x, i, col, get_lane(from + i * LANES_PITCH(n), lane));
    }
  }
}

// Column j of X, where X̂'s are in order or are so few that masks can choose among them.
INLINE element_v in_order(const System* system, int i, int j) {
  if (DEFINITE) return row_of(system, i)[j];
  const mask_v step = JOIN(convert_, LANES_OF(REAL_BITS))(((const int_v*)system->state.steps)[j]);
  element_v x = row_of(system, i)[0];
  FOR(k, SIDE) x = choose_v(step == k, row_of(system, i)[k], x);
  return x;
}

// X = C·X̂·R. It takes A's place.
STAGE void write_inverses(const System* RESTRICT system, mask_v wanted) {
  const State state = system->state;
  const int n = order_of(system);
  const Lines lines = lines_in(system->x.first);
  if (DEFINITE + SIDE == 0 || lines.length < WIDTH || any_lane(!wanted)) {
    FOR(i, n) FOR(j, n) {
      element_v* x = &row_of(system, i)[j];
      *x = with_scales(*x, sizes(state, COLUMN_SCALE, i), sizes(state, PIVOT_ROW_SCALE, j));
    }
    write_by_lane(system, wanted);
    return;
  }
  element_v* flat = system->a.origin;
  FOR(i, n) FOR(j, n) {
    flat[lines.by_rows ? i * n + j : j * n + i] = with_scales(
        in_order(system, i, j), sizes(state, COLUMN_SCALE, i), sizes(state, ROW_SCALE, j));
  }
  for (int line = 0; line < lines.count; ++line) FOR_VECTORS(start, lines.length) {
      __global stored* first = lines.first.origin + (line * lines.first.col_step + start) * PARTS;
      element_v tile[WIDTH];
      FOR_ALL(k, WIDTH) tile[k] = flat[line * n + start + k];
      transpose_tile(tile);
      FOR_ALL(lane, WIDTH) store_v(first + lane * system->x.lane_step * PARTS, tile[lane]);
    }
}
