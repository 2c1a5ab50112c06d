// WIDTH tiny matrices held with one in each lane of a vector, and their way from and to memory.
//
//   LARGEST  the largest n
#pragma once

#include "common/matrix.cl"
#include "common/prefetch.cl"
#include "invert/report.cl"

#define FOR(i, n) NO_UNROLL for (int i = 0; i < (n); ++i)
#define FOR_ALL(i, n) UNROLL for (int i = 0; i < (n); ++i)

typedef struct {
  int n, step;                          // an odd step between rows spreads a column over the cache
  Planes_v a[LARGEST * (LARGEST + 1)];  // by rows; scaled once loaded
  Planes_v x[LARGEST * (LARGEST + 1)];
  part_v row_scales[LARGEST], column_scales[LARGEST];
  Indices origins[LARGEST];
} Batch;

// Spare lanes repeat the last matrix.
INLINE int item_of(int first, int lane, Shape shape) { return min(first + lane, shape.batch - 1); }

// Reads each line of the matrices by vectors, the last of which ends with the line.
OUTLINE void gather_vectors(Batch* batch, const __global stored* matrices[WIDTH], Shape shape) {
  const bool by_rows = shape.col_step == 1;
  const int n = batch->n, along = by_rows ? 1 : batch->step, across = by_rows ? batch->step : 1;
  FOR(line, n) FOR(vector, divide_up(n, WIDTH)) {
    const int start = min(vector * WIDTH, n - WIDTH);
    const long place = (line * (by_rows ? shape.row_step : shape.col_step) + start) * PARTS;
    element_v tile[WIDTH];
    FOR_ALL(lane, WIDTH) tile[lane] = load_v(matrices[lane] + place);
    transpose_tile(tile);
    Planes_v* target = &batch->a[line * across + start * along];
    FOR_ALL(k, WIDTH) target[k * along].whole = conjugate_if_v(shape.conjugate, tile[k]);
  }
}

INLINE void gather(Batch* batch, const __global stored* buffer, Shape shape, int first) {
  const __global stored* matrices[WIDTH];
  FOR_ALL(lane, WIDTH) {
    matrices[lane] = buffer + position(shape, item_of(first, lane, shape), 0, 0) * PARTS;
  }
  if (batch->n >= WIDTH && (shape.row_step == 1 || shape.col_step == 1)) {
    gather_vectors(batch, matrices, shape);
    return;
  }
  FOR(i, batch->n) FOR(j, batch->n) {
    const long place = (i * shape.row_step + j * shape.col_step) * PARTS;
    Planes_v a;
    FOR_ALL(lane, WIDTH) set_lane(&a, lane, load(matrices[lane] + place));
    batch->a[i * batch->step + j].whole = conjugate_if_v(shape.conjugate, a.whole);
  }
}

INLINE element_v unscaled(const Batch* batch, int i, int j) {
  const element_v x = batch->x[i * batch->step + j].whole;
  return scale_v(scale_v(x, batch->row_scales[j]), batch->column_scales[i]);
}

// A lane that is not `wanted` leaves its matrix alone.
INLINE void scatter(const Batch* batch, __global stored* buffer, Shape shape, int first,
                    mask_v usable, Indices wanted) {
  FOR(j, batch->n) {
    __global stored* columns[WIDTH];
    FOR_ALL(lane, WIDTH) {
      columns[lane] =
          buffer +
          position(shape, item_of(first, lane, shape), 0, batch->origins[j].lane[lane]) * PARTS;
    }
    FOR(i, batch->n) {
      const Planes_v x = {choose_v(usable, unscaled(batch, i, j), not_a_number_v())};
      FOR_ALL(lane, WIDTH) {
        if (wanted.lane[lane])
          store(columns[lane] + i * shape.row_step * PARTS, get_lane(&x, lane));
      }
    }
  }
}

// The matrices in the lanes, if they lie close together, in a share for each step.
INLINE Prefetch run_of(const __global stored* buffer, Shape shape, int first) {
  const bool is_dense =
      first + WIDTH <= shape.batch && shape.batch_step <= 2 * shape.rows * shape.rows;
  return prefetch_in_shares(buffer + position(shape, first, 0, 0) * PARTS,
                            is_dense ? WIDTH * shape.batch_step * PARTS * sizeof(stored) : 0,
                            shape.rows);
}
