// Gauss–Jordan elimination with partial pivoting of a tile's columns, in place.
//
// Eliminating a block of columns turns them into the matching columns G of the transformation
// that did it. Any other column then takes the same steps at once: swap its rows, lift the pivot
// rows out of it as B, and add G·B. Once every column has had its turn, the matrix is the inverse
// with its columns in pivot order.
//
// Forward elimination is the same, except that just before its turn a column hands what it has
// above the pivot to `upper`, as a column of the unit upper triangle U. Those rows then stay put.
//
// A member of the team owns whole slivers of rows. `top` is the pivot row of the tile's column 0.
#pragma once

#include "invert/team.cl"
#include "invert/tile.cl"

INLINE Candidate best_own_pivot(Team team, Tile tile, int col, int step) {
  part_v sizes = part_of_v(0);
  mask_v rows = (mask_v)step;
  for (int sliver = step / SLIVER_ROWS + team.rank; sliver < tile.slivers; sliver += team.size) {
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      const int row = sliver * SLIVER_ROWS + i * WIDTH;
      const mask_v own_rows = lane_indices() + row;
      const part_v size = magnitude_v(cells(tile, sliver * SLIVER_ROWS, col)[i]);
      const mask_v larger = part_less_v(sizes, size) & (own_rows >= step);
      sizes = part_choose_v(larger, size, sizes);
      rows = larger ? own_rows : rows;
    }
  }
  const Planes_v lanes = {from_part_v(sizes)};
  const Indices indices = {rows};
  Candidate best[WIDTH];
  UNROLL for (int i = 0; i < WIDTH; ++i) {
    best[i] = (Candidate){real_part(get_lane(&lanes, i)), (int)indices.lane[i]};
  }
  UNROLL for (int half_count = WIDTH / 2; half_count > 0; half_count /= 2) {
    UNROLL for (int i = 0; i < half_count; ++i) best[i] = better(best[i], best[i + half_count]);
  }
  return best[0];
}

INLINE void record_pivot(Ledger ledger, int step, Candidate pivot) {
  const int origin = ledger.origins[pivot.row];
  ledger.origins[pivot.row] = ledger.origins[step];
  ledger.origins[step] = origin;
  ledger.pivots[step] = pivot.row;
  set_entry(ledger, PIVOT_SIZE, step, from_part(pivot.size));
}

INLINE void hand_over_upper(Team team, Tile tile, int col, int step) {
  for (int i = team.rank; i < tile.upper.rows; i += team.size) {
    const int row = tile.first_row + i;
    write(tile.upper, i, step, row < step ? cell(tile, row, col) : zero());
    if (row < step) set_cell(tile, row, col, zero());
  }
}

// Eliminates `count` columns from `first` on, one at a time, within a block `width` wide.
INLINE void eliminate_columns(Team team, Tile tile, Ledger ledger, int top, int first, int count,
                              int width, __local Candidate* ballot) {
  for (int col = first; col < first + count; ++col) {
    const int step = top + col;
    const Candidate pivot = best_in_team(team, best_own_pivot(team, tile, col, step), ballot);
    const element inverse = reciprocal(cell(tile, pivot.row, col));
    synchronise();

    if (FORWARD) hand_over_upper(team, tile, col, step);
    // Row `step` is left as a multiplier of -1 and zeros, so the update below refills it.
    if (team.rank == 0) record_pivot(ledger, step, pivot);
    for (int j = team.rank; j < width; j += team.size) {
      const bool is_pivot = first + j == col;
      tile.pivot_rows[j] = is_pivot ? inverse : multiply(cell(tile, pivot.row, first + j), inverse);
      set_cell(tile, pivot.row, first + j, cell(tile, step, first + j));
      set_cell(tile, step, first + j, is_pivot ? negate(one()) : zero());
    }
    synchronise();

    for (int sliver = first_sliver(tile) + team.rank; sliver < tile.slivers; sliver += team.size) {
      element_v multipliers[VECTORS];
      TILE element_v* column = cells(tile, sliver * SLIVER_ROWS, col);
      UNROLL for (int i = 0; i < VECTORS; ++i) {
        multipliers[i] = negate_v(column[i]);
        column[i] = zero_v();
      }
      column = cells(tile, sliver * SLIVER_ROWS, first);
      for (int j = 0; j < width; ++j, column += column_step(tile)) {
        const element_v factor = broadcast(tile.pivot_rows[j]);
        UNROLL for (int i = 0; i < VECTORS; ++i) {
          column[i] = multiply_add_v(multipliers[i], factor, column[i]);
        }
      }
    }
    synchronise();
  }
}

#if COLUMNS
#include "gemm/register_tile.cl"

#define BAND (4 * COLUMNS)

INLINE void set_packed(__global real* row, int col, element value) {
  const Planes x = {value};
  UNROLL for (int p = 0; p < PLANES; ++p) row[col * PACKED_COLUMN + p * DEPTH] = x.plane[p];
}

// Gives the tile's other columns from `begin` to `end` the steps of `count` columns from `first`.
STAGE void spread_steps(Tile tile, Ledger ledger, int top, int first, int count, int begin,
                        int end) {
  __global real* lifted = (__global real*)tile.pivot_rows;
  for (int col = begin; col < end; col += COLUMNS) {
    if (first <= col && col < first + count) continue;
    for (int k = 0; k < count; ++k) {
      const uint step = top + first + k, pivot = ledger.pivots[step];
      __global element_v *upper = cells(tile, step, col), *lower = cells(tile, pivot, col);
      UNROLL for (int j = 0; j < COLUMNS; ++j) {
        set_packed(lifted + k, j, tile_lane_get(lower + j * VECTORS, pivot % WIDTH));
        tile_lane_set(lower + j * VECTORS, pivot % WIDTH,
                      tile_lane_get(upper + j * VECTORS, step % WIDTH));
        tile_lane_set(upper + j * VECTORS, step % WIDTH, zero());
      }
    }
    for (int row = first_sliver(tile) * SLIVER_ROWS; row < tile.slivers * SLIVER_ROWS;
         row += SLIVER_ROWS) {
      __global element_v* target = cells(tile, row, col);
      element_v sums[COLUMNS][VECTORS];
      FOR_TILE(i, j) sums[j][i] = zero_v();
      accumulate_tile(sums, cells(tile, row, first), lifted, count);
      FOR_TILE(i, j) target[j * VECTORS + i] = add_v(target[j * VECTORS + i], sums[j][i]);
    }
  }
}

// Blocked twice over, so that most of the work runs in the register tile.
STAGE void eliminate(Team team, Tile tile, Ledger ledger, int top, int count,
                     __local Candidate* ballot) {
  for (int begin = 0; begin < count; begin += BAND) {
    const int end = min(begin + BAND, count);
    for (int first = begin; first < end; first += COLUMNS) {
      const int narrow = min(COLUMNS, end - first);
      eliminate_columns(team, tile, ledger, top, first, narrow, COLUMNS, ballot);
      spread_steps(tile, ledger, top, first, narrow, begin, end);
    }
    spread_steps(tile, ledger, top, begin, end - begin, 0, count);
  }
}

#else

STAGE void eliminate(Team team, Tile tile, Ledger ledger, int top, int count,
                     __local Candidate* ballot) {
  eliminate_columns(team, tile, ledger, top, 0, count, count, ballot);
}

#endif

INLINE mask_v takes_part(Tile tile, int row) { return lane_indices() + row >= tile.first_row; }

// Eliminates `count` columns of `matrix` from `first` on, by way of a tile, which is
// left holding G.
STAGE void eliminate_panel(Team team, Tile tile, Ledger ledger, Matrix matrix, int first, int count,
                           __local Candidate* ballot) {
  const int top = first_sliver(tile) * SLIVER_ROWS + team.rank * WIDTH, stride = team.size * WIDTH;
  for (int col = 0; col < tile.cols; ++col) {
    for (int row = top; row < tile.slivers * SLIVER_ROWS; row += stride) {
      const element_v x = col < count ? read_v(matrix, row, first + col) : zero_v();
      *cells(tile, row, col) = FORWARD ? choose_v(takes_part(tile, row), x, zero_v()) : x;
    }
  }
  synchronise();
  eliminate(team, tile, ledger, first, count, ballot);
  for (int col = 0; col < count; ++col) {
    for (int row = top; row < matrix.rows; row += stride) {
      element_v x = *cells(tile, row, col);
      if (FORWARD && row < tile.first_row) {
        x = choose_v(takes_part(tile, row), x, read_v(matrix, row, first + col));
      }
      write_v(matrix, row, first + col, x);
    }
  }
}
