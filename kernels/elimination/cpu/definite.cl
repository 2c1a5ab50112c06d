// The three steps of elimination/cholesky.cl in blocks, for a CPU.
//
// L lies below the diagonal and Y above it, so the last two steps each read one triangle and write
// the other. Their bands are therefore independent. Each member takes a fixed share of them, and
// packs every panel for itself.
#pragma once

#include "elimination/cpu/update.cl"

// A band's rows from its diagonal down lose the panel times the pivot rows. Y's panels are
// reversed, so their last columns are zero in the lowest rows.
STAGE void update_lower_band(Steps steps, Matrix band, int left, bool is_triangular) {
  band = contiguous(band);
  const int count = steps.count;
  for (int row = left / TILE_ROWS * TILE_ROWS; row < band.rows; row += TILE_ROWS) {
    if (is_triangular) steps.count = min(count, band.rows - row);
    for (int col = 0; col < band.cols; col += COLUMNS)
      update_tile(steps, band, row, col, (Gap){0, left, true}, 0);
  }
}

// The panel's columns of the upper triangle of m, with ones on the diagonal.
STAGE void pack_upper(Panel panel, Matrix m, bool reverses) {
  const Matrix columns = block(m, 0, panel.first, panel.first + panel.count, panel.count);
  // A few slivers at a time, so that either layout reads whole cache lines.
  for (int top = 0; top < panel.slivers * TILE_ROWS; top += 4 * TILE_ROWS) {
    for (int left = 0; left < panel.count; left += WIDTH) {
      const int step = reverses ? -VECTORS : VECTORS,
                col = reverses ? panel.count - 1 - left : left;
      for (int row = top; row < min(top + 4 * TILE_ROWS, panel.slivers * TILE_ROWS); row += WIDTH) {
        __global element_v* target = panel_vector(panel, row, col);
        const int below = row - panel.first - left, count = min(panel.count - left, WIDTH);
        if (below < 0 && count == WIDTH) {
          element_v tile[WIDTH];
          read_tile(columns, row, left, tile);
          UNROLL for (int j = 0; j < WIDTH; ++j) target[j * step] = tile[j];
          continue;
        }
        NO_UNROLL for (int j = 0; j < count; ++j) {
          const Matrix above = block(columns, 0, 0, panel.first + left + j, columns.cols);
          const element_v x = below <= 0 ? read_v(above, row, left + j) : zero_v();
          target[j * step] = choose_v(lane_indices() + below == j, one_v(), x);
        }
      }
    }
  }
}

// Members take the bands forwards and backwards in turn, which evens out a triangle's work.
INLINE bool owns_band(Team team, int left) {
  const int turn = left / BAND % (2 * team.size);
  return min(turn, 2 * team.size - 1 - turn) == team.rank;
}

// The panels from the last to the first, each with the rows down to its diagonal.
#define FOR_PANELS_BACKWARDS(first, n, width) \
  for (int first = ((n)-1) / (width) * (width); first >= 0; first -= (width))

INLINE Steps steps_down_to(__global char* memory, __global real* pivot_rows, int n, int first,
                           int width) {
  const Panel panel = open_panel(memory, min(first + width, n), first, width, true);
  return (Steps){panel, 0, panel.count, 0, pivot_rows};
}

INLINE void load_pivot_rows(Steps steps, Matrix band) {
  const Matrix rows = transposed(block(band, first_step(steps), 0, steps.count, BAND));
  for (int col = 0; col < BAND; col += WIDTH) {
    for (int k = 0; k < steps.count; k += WIDTH) {
      element_v tile[WIDTH];
      read_tile(rows, col, k, tile);
      UNROLL for (int i = 0; i < WIDTH; ++i) {
        if (k + i < steps.count)
          set_band_vector(steps.pivot_rows + (k + i) * BAND_ROW, col / WIDTH, tile[i]);
      }
    }
  }
}

// One step of back substitution for a band of Y, which starts as the identity.
STAGE void substitute_in_band(Steps steps, Matrix band, int own_column) {
  band = contiguous(band);
  const int first = first_step(steps);
  const bool is_own = own_column < steps.count;
  if (is_own) {
    steps.count = own_column + band.cols;
    clear_pivot_rows(steps);
    set_identity(steps, own_column, band.cols);
  } else {
    load_pivot_rows(steps, band);
  }
  solve_with_u(steps);
  if (!is_own) scatter_pivot_rows(steps, band);
  for (int col = 0; is_own && col < band.cols; ++col) {
    for (int k = 0; k < own_column + col; ++k) {
      write(band, first + k, col, load_planes(steps.pivot_rows + k * BAND_ROW + col, BAND));
    }
  }

  band.rows = first;
  const int count = steps.count;
  for (int row = 0; row < first; row += TILE_ROWS) {
    for (int col = 0; col < band.cols; col += COLUMNS) {
      steps.count = min(count, own_column + col + COLUMNS);
      update_tile(steps, band, row, col, (Gap){0, 0, false}, 0);
    }
  }
}

STAGE void invert_factor(Team team, Matrix work, int width, __global char* memory,
                         __global real* pivot_rows) {
  const int n = work.cols;
  FOR_PANELS_BACKWARDS(first, n, width) {
    const Steps steps = steps_down_to(memory, pivot_rows, n, first, width);
    pack_upper(steps.panel, conjugated(transposed(work)), false);
    for (int left = first; left < n; left += BAND) {
      if (owns_band(team, left))
        substitute_in_band(steps, block(work, 0, left, n, BAND), left - first);
    }
  }
}

STAGE void multiply_factors(Team team, State state, Matrix work, int width, __global char* memory,
                            __global real* pivot_rows) {
  const int n = work.cols;
  for (int col = 0; col < n; ++col) {
    __global stored* lower = address_of(work, col, col);
    const long count = owns_band(team, col) ? (long)(n - col) * PARTS : 0;
    for (long i = 0; i < count; ++i) lower[i] = 0;
  }
  FOR_PANELS_BACKWARDS(first, n, width) {
    const Steps steps = steps_down_to(memory, pivot_rows, n, first, width);
    const int end = first + steps.count;
    pack_upper(steps.panel, work, true);
    for (int left = 0; left < end; left += BAND) {
      if (!owns_band(team, left)) continue;
      for (int k = 0; k < steps.count; ++k) {
        set_weighted_row(steps, k, left, over(constant_v(-1), size_at(state, PIVOT, end - 1 - k)));
      }
      update_lower_band(steps, block(work, 0, left, end, min(BAND, end - left)), left, true);
    }
  }
}
