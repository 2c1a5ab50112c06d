// Gives other columns the steps of a factored part of a panel: swaps their rows, solves the pivot
// rows with L, and subtracts multipliers times pivot rows from all the other rows. For an inverse,
// the pivot rows are then solved with U.
//
// The columns go a band at a time. Its pivot rows are gathered with vectors running along them, so
// the triangular solves need no shuffles, and stay in the cache while the multipliers stream past.
#pragma once

#include "common/prefetch.cl"
#include "elimination/cpu/panel.cl"
#include "elimination/system.cl"

#define BAND (COLUMNS * WIDTH)
#define BAND_ROW (PLANES * BAND)  // reals: each plane is a run of its own

// The `count` steps from the panel's column `from`, and the band that takes them.
typedef struct {
  Panel panel;
  int from, count;
  const __global int* swaps;
  __global real* pivot_rows;
} Steps;

INLINE int first_step(Steps steps) { return steps.panel.first + steps.from; }

INLINE element_v band_vector(const __global real* row, int vector) {
  Planes_v x;
  UNROLL for (int p = 0; p < PLANES; ++p) x.plane[p] =
      ((const __global real_v*)row)[p * COLUMNS + vector];
  return x.whole;
}

INLINE void set_band_vector(__global real* row, int vector, element_v value) {
  const Planes_v x = {value};
  UNROLL for (int p = 0; p < PLANES; ++p)((__global real_v*)row)[p * COLUMNS + vector] = x.plane[p];
}

INLINE void clear_pivot_rows(Steps steps) {
  __global real_v* vectors = (__global real_v*)steps.pivot_rows;
  for (long v = 0; v < steps.count * PLANES * COLUMNS; ++v) vectors[v] = 0;
}

INLINE void subtract_row(element_v sums[COLUMNS], const __global real* factor,
                         const element_v row[COLUMNS]) {
  const element_v negated = broadcast(negate(load_planes(factor, WIDTH)));
  UNROLL for (int v = 0; v < COLUMNS; ++v) sums[v] = multiply_add_v(negated, row[v], sums[v]);
}

// Solves with U, or else with L. The pivot rows before `skipped` are zero. As many rows as fill the
// register tile go together, and share their loads of the rows that are known.
INLINE void solve_triangle(Steps steps, bool upper, int skipped) {
  const long direction = upper ? -1 : 1, start = upper ? steps.count - 1 : skipped;
  const int turns = steps.count - skipped;
  for (int turn = 0; turn < turns; turn += VECTORS) {
    const __global real* factors[VECTORS];
    element_v sums[VECTORS][COLUMNS];
    UNROLL for (int r = 0; r < VECTORS; ++r) {
      const int i = start + direction * min(turn + r, turns - 1);
      factors[r] = panel_place(steps.panel, first_step(steps) + i, steps.from + start);
      UNROLL for (int v = 0; v < COLUMNS; ++v) sums[r][v] =
          band_vector(steps.pivot_rows + i * BAND_ROW, v);
    }
    __global real* known = steps.pivot_rows + start * BAND_ROW;
    long col = 0;
    for (int k = 0; k < turn; ++k, col += direction * PANEL_COLUMN, known += direction * BAND_ROW) {
      element_v negated[VECTORS];
      UNROLL for (int r = 0; r < VECTORS; ++r) negated[r] =
          broadcast(negate(load_planes(factors[r] + col, WIDTH)));
      FOR_TILE(r, v) sums[r][v] = multiply_add_v(negated[r], band_vector(known, v), sums[r][v]);
    }
    UNROLL for (int r = 0; r < VECTORS;
                ++r, col += direction * PANEL_COLUMN, known += direction * BAND_ROW) {
      if (turn + r >= turns) break;
      const element_v inverse = broadcast(load_planes(factors[r] + col, WIDTH));
      UNROLL for (int v = 0; v < COLUMNS; ++v) {
        if (upper) sums[r][v] = multiply_v(sums[r][v], inverse);
        set_band_vector(known, v, sums[r][v]);
      }
      UNROLL for (int later = 1; later < VECTORS; ++later) {
        if (later > r) subtract_row(sums[later], factors[later] + col, sums[r]);
      }
    }
  }
}

STAGE void solve_with_l(Steps steps, int skipped) { solve_triangle(steps, false, skipped); }
STAGE void solve_with_u(Steps steps) { solve_triangle(steps, true, 0); }

// A sliver of multipliers times COLUMNS columns of the pivot rows.
INLINE void multiply_sliver(Steps steps, int row, int col, int skipped,
                            element_v sums[COLUMNS][VECTORS]) {
  const __global element_v* sliver = panel_vector(steps.panel, row, steps.from + skipped);
  const __global real* factors = steps.pivot_rows + skipped * BAND_ROW + col;
  long offsets[COLUMNS];
  UNROLL for (int j = 0; j < COLUMNS; ++j) offsets[j] = j;
  FOR_TILE(i, j) sums[j][i] = zero_v();
#if !EMULATED
#pragma unroll 4
#endif
  for (int k = skipped; k < steps.count; ++k, sliver += VECTORS, factors += BAND_ROW) {
    element_v multipliers[VECTORS];
    UNROLL for (int i = 0; i < VECTORS; ++i) multipliers[i] = sliver[i];
    accumulate_step(sums, multipliers, factors, offsets, BAND, VECTORS, COLUMNS);
  }
}

// The pivot rows of a definite matrix are D·Lᴴ, so they need no solve. Here L's rows are the BAND
// from `top`, which starts a vector, and the weight of a step is its pivot.
INLINE void set_weighted_row(Steps steps, int k, int top, part_v weight) {
  UNROLL for (int v = 0; v < COLUMNS; ++v) {
    const int row = top + v * WIDTH;
    const element_v x = row < steps.panel.slivers * TILE_ROWS
                            ? *panel_vector(steps.panel, row, steps.from + k)
                            : zero_v();
    set_band_vector(steps.pivot_rows + k * BAND_ROW, v, scale_v(conjugate_if_v(true, x), weight));
  }
}

STAGE void weigh_by_pivots(Steps steps, State state, int top) {
  for (int k = 0; k < steps.count; ++k)
    set_weighted_row(steps, k, top, size_at(state, PIVOT, first_step(steps) + k));
}

// Takes the pivot rows out of `width` of the panel's columns, and leaves them solved with L.
INLINE void solve_in_panel(Steps steps, int left, int width) {
  const Panel panel = steps.panel;
  const int first = first_step(steps);
  clear_pivot_rows(steps);
  for (int k = 0; k < steps.count; ++k) {
    const __global real* upper = panel_place(panel, first + k, left);
    __global real* lower = panel_place(panel, steps.swaps[first + k], left);
    for (long j = 0; j < width; ++j, upper += PANEL_COLUMN, lower += PANEL_COLUMN) {
      store_planes(steps.pivot_rows + k * BAND_ROW + j, BAND, load_planes(lower, WIDTH));
      store_planes(lower, WIDTH, load_planes(upper, WIDTH));
    }
  }
  solve_with_l(steps, 0);
  for (int k = 0; k < steps.count; ++k) {
    __global real* upper = panel_place(panel, first + k, left);
    for (long j = 0; j < width; ++j, upper += PANEL_COLUMN) {
      store_planes(upper, WIDTH, load_planes(steps.pivot_rows + k * BAND_ROW + j, BAND));
    }
  }
}

// For the panel's own `width` columns from `left`: whole strips, within one band.
STAGE void update_panel(Steps steps, State state, int left, int width) {
  const Panel panel = steps.panel;
  const int next = first_step(steps) + steps.count, before = DEFINITE ? left % BAND : 0;
  if (DEFINITE) {
    weigh_by_pivots(steps, state, panel.first + left - before);
  } else {
    solve_in_panel(steps, left, width);
  }
  FOR_SLIVERS(panel, row, next) for (int col = 0; col < width; col += COLUMNS) {
    if (DEFINITE && row + TILE_ROWS <= panel.first + left + col) break;
    element_v sums[COLUMNS][VECTORS];
    multiply_sliver(steps, row, before + col, 0, sums);
    __global element_v* target = panel_vector(panel, row, left + col);
    FOR_TILE(i, j) {
      const element_v change =
          choose_v(is_updated(panel, row + i * WIDTH, next), sums[j][i], zero_v());
      target[j * VECTORS + i] = subtract_v(target[j * VECTORS + i], change);
    }
  }
}

// Recursive LU, as a loop: after strip number s, the last 2^t strips update the next 2^t, where 2^t
// is the largest power of two that divides s.
INLINE void factor_panel(Panel panel, State state, __global real* pivot_rows) {
  const int padded = divide_up(panel.count, COLUMNS) * COLUMNS;
  for (int done = COLUMNS; done <= padded; done += COLUMNS) {
    factor_strip(panel, state, done - COLUMNS);
    const int strips = done / COLUMNS, span = (strips & -strips) * COLUMNS;
    const Steps steps = {panel, done - span, span, swaps_of(state), pivot_rows};
    for (int left = done, end = min(done + span, padded); left < end; left += BAND) {
      update_panel(steps, state, left, min(BAND, end - left));
    }
  }
}

INLINE void gather_pivot_rows(Steps steps, Matrix band) {
  const int first = first_step(steps);
  for (int col = 0; col < band.cols; ++col) {
    __global stored* column = address_of(band, 0, col);
    const __global stored* upper = column + first * PARTS;
    __global real* target = steps.pivot_rows + col;
#pragma unroll 4
    for (long k = 0; k < steps.count; ++k, target += BAND_ROW) {
      __global stored* lower = column + (long)steps.swaps[first + k] * PARTS;
      store_planes(target, BAND, load(lower));
      UNROLL for (int p = 0; p < PARTS; ++p) lower[p] = upper[k * PARTS + p];
    }
  }
}

STAGE void scatter_pivot_rows(Steps steps, Matrix band) {
  const Matrix rows = transposed(block(band, first_step(steps), 0, steps.count, BAND));
  for (int col = 0; col < band.cols; col += WIDTH) {
    for (int k = 0; k < steps.count; k += WIDTH) {
      element_v tile[WIDTH];
      UNROLL for (int i = 0; i < WIDTH; ++i) {
        tile[i] =
            band_vector(steps.pivot_rows + min(k + i, steps.count - 1) * BAND_ROW, col / WIDTH);
      }
      write_tile(rows, col, k, tile);
    }
  }
}

// The rows of a band that an update leaves alone. With `slopes`, each column has one more.
typedef struct {
  int begin, end;
  bool slopes;
} Gap;

// No element in the gap is touched, because another work-item may be reading it.
STAGE void subtract_at_edge(Matrix columns, int row, Gap gap, const element_v* sums) {
  for (int j = 0; j < columns.cols; ++j, gap.end += gap.slopes) {
    UNROLL for (int v = 0; v < VECTORS; ++v, ++sums) {
      const int top = row + v * WIDTH, end = min(top + WIDTH, columns.rows);
      __global stored* target = address_of(columns, top, j);
      if (end == top + WIDTH && (end <= gap.begin || top >= gap.end)) {
        store_v(target, subtract_v(load_v(target), *sums));
        continue;
      }
      // A gap begins with a vector.
      const int skipped = top < gap.begin ? 0 : max(gap.end - top, 0);
      NO_UNROLL for (int i = skipped; i < end - top; ++i) {
        store(target + i * PARTS,
              subtract(load(target + i * PARTS), get_lane((const Planes_v*)sums, i)));
      }
    }
  }
}

#define SLIVER_BYTES (TILE_ROWS * PARTS * (int)sizeof(stored))

// One tile of a band loses its multipliers times the pivot rows, but for the first `skipped`.
INLINE void update_tile(Steps steps, Matrix band, int row, int col, Gap gap, int skipped) {
  const Matrix columns = block(band, 0, col, band.rows, COLUMNS);
  if (gap.slopes) gap.end += col;
  if (row >= gap.begin && row + TILE_ROWS <= gap.end) return;
  // The next band's swaps would otherwise wait for memory at every pivot.
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    prefetch_bytes(address_of(columns, row + 2 * TILE_ROWS, j), SLIVER_BYTES);
    if (!DEFINITE) prefetch_bytes(address_of(columns, row, j + BAND), SLIVER_BYTES);
  }
  element_v sums[COLUMNS][VECTORS];
  multiply_sliver(steps, row, col, skipped, sums);
  const bool misses_gap =
      row + TILE_ROWS <= gap.begin || row >= gap.end + gap.slopes * (COLUMNS - 1);
  if (misses_gap && row + TILE_ROWS <= band.rows && columns.cols == COLUMNS) {
    FOR_TILE(i, j) {
      __global stored* target = address_of(columns, row + i * WIDTH, j);
      store_v(target, subtract_v(load_v(target), sums[j][i]));
    }
  } else {
    element_v edge[COLUMNS * VECTORS];  // apart from `sums`, which can then stay in registers
    FOR_TILE(i, j) edge[j * VECTORS + i] = sums[j][i];
    subtract_at_edge(columns, row, gap, edge);
  }
}

INLINE void set_identity(Steps steps, int own_column, int columns) {
  for (int col = 0; col < columns; ++col) {
    store_planes(steps.pivot_rows + (own_column + col) * BAND_ROW + col, BAND, one());
  }
}

// For a band of the matrix. With an `own_column` of zero or more, it is that part of the panel's
// own columns, in which an inverse starts as the identity.
STAGE void update_band(Steps steps, Matrix band, int own_column, bool inverts) {
  band = contiguous(band);
  const int next = first_step(steps) + steps.count;
  if (own_column >= 0 || band.cols < BAND) clear_pivot_rows(steps);
  if (own_column < 0) {
    gather_pivot_rows(steps, band);
  } else {
    set_identity(steps, own_column, band.cols);
  }
  solve_with_l(steps, max(own_column, 0));
  const Gap pivots = {inverts ? first_step(steps) : 0, next, false};
  FOR_SLIVERS(steps.panel, row, next) for (int col = 0; col < band.cols; col += COLUMNS) {
    update_tile(steps, band, row, col, pivots, own_column < 0 ? 0 : own_column + col);
  }
  if (inverts) solve_with_u(steps);
  scatter_pivot_rows(steps, band);
}
