// A CPU's panel: a block of columns that is copied out of the matrix and factored as L·U.
//
//   VECTORS, COLUMNS  the register tile, as in gemm/register_tile.cl
//
// The panel is held in slivers of TILE_ROWS rows, which is gemm's packed form of A. Rows and
// columns past the matrix are zero. Its diagonal holds the reciprocals of the pivots.
//
// For an inverse, the rows above the pivots take part too. They are never pivot rows, so they end
// up as their own entries times U⁻¹: the multipliers that clear them.
//
// A definite matrix has its pivots on the diagonal. U is D·Lᴴ, and is neither read nor kept.
#pragma once

#include "elimination/team.cl"
#include "gemm/register_tile.cl"

typedef struct {
  __global element_v* vectors;
  int sliver_step, slivers;
  int first, count;  // its columns in the matrix
  int top;           // the rows above this take no part
} Panel;

INLINE Panel open_panel(__global char* memory, int n, int first, int width, bool inverts) {
  const Panel panel = {
      (__global element_v*)memory, (divide_up(width, COLUMNS) * COLUMNS | 1) * VECTORS,
      divide_up(n, TILE_ROWS),     first,
      min(width, n - first),       inverts ? 0 : first};
  return panel;
}

// The vector that holds `row`.
INLINE __global element_v* panel_vector(Panel panel, uint row, int col) {
  return panel.vectors + row / TILE_ROWS * panel.sliver_step + row / WIDTH % VECTORS +
         col * VECTORS;
}

// One element has its planes WIDTH reals apart.
INLINE __global real* panel_place(Panel panel, uint row, int col) {
  return (__global real*)panel_vector(panel, row, col) + row % WIDTH;
}
#define PANEL_COLUMN (TILE_ROWS * PLANES)

INLINE element load_planes(const __global real* place, int plane_step) {
  Planes x;
  UNROLL for (int p = 0; p < PLANES; ++p) x.plane[p] = place[p * plane_step];
  return x.whole;
}

INLINE void store_planes(__global real* place, int plane_step, element value) {
  const Planes x = {value};
  UNROLL for (int p = 0; p < PLANES; ++p) place[p * plane_step] = x.plane[p];
}

// The rows that a step updates: all but the pivot rows so far, and those that take no part.
INLINE mask_v is_updated(Panel panel, int row, int next_step) {
  const mask_v rows = lane_indices() + row;
  return (rows >= next_step) | ((rows < panel.first) & (rows >= panel.top));
}

// Whether a sliver has none of those rows.
INLINE bool is_passed_over(Panel panel, int row, int next_step) {
  return row + TILE_ROWS <= next_step && (panel.top > 0 || row >= panel.first);
}

#define FOR_SLIVERS(panel, row, next_step)                                           \
  for (int row = panel.top / TILE_ROWS * TILE_ROWS; row < panel.slivers * TILE_ROWS; \
       row += TILE_ROWS)                                                             \
    if (!is_passed_over(panel, row, next_step))

// The row of the largest entry from `step` down. Ties go to the upper row.
INLINE int find_pivot(Panel panel, int col, int step) {
  part_v sizes[VECTORS];
  mask_v rows[VECTORS];
  UNROLL for (int i = 0; i < VECTORS; ++i) sizes[i] = constant_v(0), rows[i] = step;
  const int top = step / TILE_ROWS * TILE_ROWS;
  const __global element_v* column = panel_vector(panel, top, col);
  for (int row = top; row < panel.slivers * TILE_ROWS;
       row += TILE_ROWS, column += panel.sliver_step) {
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      const mask_v own_rows = lane_indices() + (row + i * WIDTH);
      const part_v size = only_where(own_rows >= step, magnitude_v(column[i]));
      rows[i] = part_less_v(sizes[i], size) ? own_rows : rows[i];
      sizes[i] = larger(sizes[i], size);
    }
  }
  part_v largest = sizes[0];
  UNROLL for (int i = 1; i < VECTORS; ++i) largest = larger(largest, sizes[i]);
  largest = across_lanes(largest, false);
  Indices best = {(mask_v)INT_MAX};
  UNROLL for (int i = 0; i < VECTORS; ++i) {
    best.whole = min(best.whole, part_less_v(sizes[i], largest) ? (mask_v)INT_MAX : rows[i]);
  }
  int row = INT_MAX;
  UNROLL for (int lane = 0; lane < WIDTH; ++lane) row = min(row, (int)best.lane[lane]);
  return row;
}

// Factors the COLUMNS columns from `left`, one at a time. Its swaps reach the columns before them.
STAGE void factor_strip(Panel panel, State state, int left) {
  const int right = left + COLUMNS;
  for (int col = left; col < min(right, panel.count); ++col) {
    const int step = panel.first + col, pivot_row = DEFINITE ? step : find_pivot(panel, col, step);
    __global real *upper = panel_place(panel, step, 0), *lower = panel_place(panel, pivot_row, 0);
    for (long j = 0; pivot_row != step && j < right * PANEL_COLUMN; j += PANEL_COLUMN) {
      const element x = load_planes(upper + j, WIDTH);
      store_planes(upper + j, WIDTH, load_planes(lower + j, WIDTH));
      store_planes(lower + j, WIDTH, x);
    }
    element pivot = load_planes(upper + col * PANEL_COLUMN, WIDTH);
    if (DEFINITE) pivot = from_part(real_part(pivot));
    record_pivot(state, step, pivot_row, pivot);
    record_swap(state, step, pivot_row);

    const element inverse = reciprocal(pivot);
    element_v factors[COLUMNS];
    UNROLL for (int j = 1; j < COLUMNS; ++j) {
      const __global real* place =
          DEFINITE ? panel_place(panel, panel.first + min(left + j, panel.count - 1), col)
                   : upper + (left + j) * PANEL_COLUMN;
      factors[j] = broadcast(negate(conjugate_if(DEFINITE, load_planes(place, WIDTH))));
    }
    FOR_SLIVERS(panel, row, step + 1) {
      __global element_v* strip = panel_vector(panel, row, left);
      element_v multipliers[VECTORS];
      UNROLL for (int i = 0; i < VECTORS; ++i) {
        __global element_v* own = &strip[(col - left) * VECTORS + i];
        const mask_v updated = is_updated(panel, row + i * WIDTH, step + 1);
        multipliers[i] = choose_v(updated, multiply_v(*own, broadcast(inverse)), zero_v());
        *own = choose_v(updated, multipliers[i], *own);
      }
      FOR_TILE(i, j) {
        if (j == 0 || left + j <= col) continue;
        strip[j * VECTORS + i] = multiply_add_v(multipliers[i], factors[j], strip[j * VECTORS + i]);
      }
    }
    store_planes(upper + col * PANEL_COLUMN, WIDTH, inverse);
  }
}
