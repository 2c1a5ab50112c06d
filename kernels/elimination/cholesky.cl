// Inverts a small Hermitian positive definite matrix in place, in square tiles that a team shares:
//
//   A = L·D·Lᴴ     in the lower triangle, whose diagonal takes the reciprocals of D
//   Y = L⁻ᴴ        in the upper one, by back substitution
//   X = Y·D⁻¹·Yᴴ   in both
//
// Two choices keep the residuals as small as LAPACK's, and other orders lose a factor of ten on
// smooth kernel matrices. Y's columns solve Lᴴ·y = e, and each sum in X ends with its diagonal
// term.
//
//   HAS_EDGES  defined by the including file: 0 if zeros pad the matrix to whole tiles, and 1 if a
//              tile that crosses the edge is to repeat the last row or column
#pragma once

#include "elimination/system.cl"

// Its sums fit the registers.
#define TILE (SIDE ? SIDE : COMPLEX ? 2 : MATRIX_LANES > 1 ? 3 : PRECISION == 64 ? 2 : 4)
#define FOR_SIDE(i) UNROLL for (int i = 0; i < TILE; ++i)
#define FOR_SIDE_BACKWARDS(i) UNROLL for (int i = TILE - 1; i >= 0; --i)

// A GPU moves a tile's columns in global memory as wholes.
#define MOVES_COLUMNS (HELD == 0 && !HAS_EDGES && TILE == 4)

typedef struct {
  Grid grid;
  int n;
  bool is_flipped;
} Square;

// A CPU's stages are not inlined, so each is told again what its compiler should know.
INLINE Square with_known_steps(Square m) {
  if (MATRIX_LANES == 1) return m;
  if (SIDE) m.n = SIDE;
  m.grid.row_step = LANES_PITCH(m.n), m.grid.col_step = 1;
  return m;
}

INLINE element_v entry_of(Square m, int row, int col) {
  return HAS_EDGES ? cells(m.grid, min(row, m.n - 1), min(col, m.n - 1)) : cells(m.grid, row, col);
}
INLINE void set_entry_of(Square m, int row, int col, element_v x) {
  if (!HAS_EDGES || max(row, col) < m.n) set_cells(m.grid, row, col, x);
}

INLINE void load_tile(Square m, int row, int col, element_v tile[TILE][TILE]) {
#if MOVES_COLUMNS
  FOR_SIDE(k) {
    const JOIN(REAL, 4) four = vload4(
        0, m.is_flipped ? address_of(m.grid, row + k, col) : address_of(m.grid, row, col + k));
    const real entries[TILE] = {four.x, four.y, four.z, four.w};
    FOR_SIDE(i) tile[m.is_flipped ? k : i][m.is_flipped ? i : k] = entries[i];
  }
#else
  FOR_SIDE(i) FOR_SIDE(j) tile[i][j] = entry_of(m, row + i, col + j);
#endif
}

INLINE void store_tile(Square m, int row, int col, const element_v tile[TILE][TILE]) {
#if MOVES_COLUMNS
  FOR_SIDE(k) {
    real x[TILE];
    FOR_SIDE(i) x[i] = m.is_flipped ? tile[k][i] : tile[i][k];
    vstore4((JOIN(REAL, 4))(x[0], x[1], x[2], x[3]), 0,
            m.is_flipped ? address_of(m.grid, row + k, col) : address_of(m.grid, row, col + k));
  }
#else
  FOR_SIDE(i) FOR_SIDE(j) set_entry_of(m, row + i, col + j, tile[i][j]);
#endif
}

INLINE element_v conjugate_v(element_v x) { return conjugate_if_v(true, x); }

typedef struct {
  int row, col;
} Corner;

// The tiles of a lower triangle, counted row by row. A lone member takes them in turn.
INLINE Corner corner_of_tile(int index, Corner last) {
  if (TEAM == 1) {
    return index == 0             ? (Corner){0, 0}
           : last.col == last.row ? (Corner){last.row + TILE, 0}
                                  : (Corner){last.row, last.col + TILE};
  }
  const int row = (int)((sqrt(8.0f * index + 2) - 1) / 2);
  return (Corner){row * TILE, (index - row * (row + 1) / 2) * TILE};
}
INLINE int tiles_in_triangle(int side) {
  const uint count = divide_up(side, TILE);
  return count * (count + 1) / 2;
}

// sums += P·W·Qᴴ, where P and Q are the tiles of m in the corner's row and in the row of its
// column, from column `first` on.
INLINE void add_product(element_v sums[TILE][TILE], Square m, Corner corner, int first,
                        const part_v weights[TILE]) {
  element_v p[TILE][TILE], q[TILE][TILE];
  load_tile(m, corner.row, first, p);
  load_tile(m, corner.col, first, q);
  FOR_SIDE_BACKWARDS(k) FOR_SIDE(j) {
    const element_v weighted = scale_v(conjugate_v(q[j][k]), weights[k]);
    FOR_SIDE(i) sums[i][j] = multiply_add_v(p[i][k], weighted, sums[i][j]);
  }
}

INLINE void update_tile(Square m, Corner corner, int first, const part_v weights[TILE]) {
  element_v sums[TILE][TILE];
  FOR_SIDE(i) FOR_SIDE(j) sums[i][j] = zero_v();
  if (corner.row != first) load_tile(m, corner.row, corner.col, sums);
  add_product(sums, m, corner, first, weights);
  store_tile(m, corner.row, corner.col, sums);
}

// Step k of a row, with the tile on the diagonal as that step found it. Gives the multiplier.
INLINE element_v eliminate_in_row(element_v row[TILE], int k, int end,
                                  const element_v tile[TILE][TILE], part_v inverse) {
  const element_v multiplier = scale_v(row[k], inverse);
  FOR_SIDE(j) {
    if (k < j && j < end)
      row[j] = multiply_add_v(negate_v(multiplier), conjugate_v(tile[j][k]), row[j]);
  }
  return multiplier;
}

// The pivots are recorded from `first_step` on.
STAGE void factor_in_tiles(const System* RESTRICT system, Square m, int first_step) {
  const int rank = TEAM == 1 ? 0 : system->team.rank;
  m = with_known_steps(m);
  int first = 0;
  do {
    // Every member factors the tile on the diagonal for itself.
    element_v tile[TILE][TILE];
    part_v inverses[TILE], weights[TILE];
    load_tile(m, first, first, tile);
    FOR_SIDE(k) {
      weights[k] = part_negate_v(real_part_v(tile[k][k]));
      inverses[k] = over(constant_v(1), real_part_v(tile[k][k]));
      if (first + k >= m.n) inverses[k] = constant_v(0);
      FOR_SIDE(i) {
        if (i > k) eliminate_in_row(tile[i], k, i + 1, tile, inverses[k]);
      }
    }
    synchronise();

    if (rank == 0) FOR_SIDE(k) {
        const int step = first_step + first + k;
        if (TEAM == 1 && first + k >= m.n) break;
        set_sizes(system->state, PIVOT + COMPLEX, step, constant_v(0));
        set_sizes(system->state, PIVOT, step, real_part_v(tile[k][k]));
        set_sizes(system->state, PIVOT_RECIPROCAL, step, inverses[k]);
      }
    ROW_LOOP for (int i = first + rank; i < m.n; i += TEAM) {
      element_v row[TILE];
      if (i < first + TILE) look_ahead(system);
      // Above the diagonal lies whatever the memory held before.
      FOR_SIDE(k) row[k] = first + k <= i ? entry_of(m, i, first + k) : zero_v();
      FOR_SIDE(k) {
        const element_v multiplier = eliminate_in_row(row, k, TILE, tile, inverses[k]);
        set_entry_of(m, i, first + k, i == first + k ? from_part_v(inverses[k]) : multiplier);
      }
    }
    synchronise();

    const int next = first + TILE;
    Corner corner = {0, 0};
    for (int index = rank; index < tiles_in_triangle(max(m.n - next, 0)); index += TEAM) {
      corner = corner_of_tile(index, corner);
      update_tile(m, (Corner){next + corner.row, next + corner.col}, first, weights);
    }
    synchronise();
    first = next;
  } while (first < m.n);
}

// In the transpose, this is the same as the steps above, from the last to the first.
STAGE void invert_factor_in_tiles(const System* RESTRICT system, Square m) {
  const int rank = TEAM == 1 ? 0 : system->team.rank;
  m = with_known_steps(m);
  m.grid = flipped(m.grid);
  m.is_flipped = true;
  int first = (divide_up(m.n, TILE) - 1) * TILE;
  do {
    element_v tile[TILE][TILE];
    part_v weights[TILE];
    load_tile(m, first, first, tile);
    FOR_SIDE(k) weights[k] = constant_v(first + k < m.n ? -1.0f : 0.0f);
    synchronise();

    ROW_LOOP for (int i = first + rank; i < m.n; i += TEAM) {
      element_v row[TILE];
      FOR_SIDE(k)
      row[k] = i >= first + TILE ? entry_of(m, i, first + k) : i == first + k ? one_v() : zero_v();
      FOR_SIDE_BACKWARDS(k) {
        FOR_SIDE(j) {
          if (j < k) row[j] = multiply_add_v(negate_v(conjugate_v(tile[j][k])), row[k], row[j]);
        }
        set_entry_of(m, i, first + k, row[k]);
      }
    }
    synchronise();

    const uint across = first / TILE, count = across * divide_up(m.n - first, TILE);
    Corner corner = {first, -TILE};
    for (uint index = rank; index < count; index += TEAM) {
      if (TEAM > 1) {
        corner = (Corner){first + index / across * TILE, index % across * TILE};
      } else if ((corner.col += TILE) == first) {
        corner = (Corner){corner.row + TILE, 0};
      }
      update_tile(m, corner, first, weights);
    }
    synchronise();
    first -= TILE;
  } while (first >= 0);
}

// No tile of X takes the place of a tile of Y that a later one needs.
STAGE void multiply_in_tiles(const System* RESTRICT system, Square m) {
  m = with_known_steps(m);
  const int count = tiles_in_triangle(m.n), last = (divide_up(m.n, TILE) - 1) * TILE;
  Corner corner = {0, 0};
  int done = 0;
  do {
    const int index = done + (TEAM == 1 ? 0 : system->team.rank);
    corner = corner_of_tile(index, corner);
    element_v sums[TILE][TILE];
    FOR_SIDE(i) FOR_SIDE(j) sums[i][j] = zero_v();
    for (int first = last; first >= corner.row; first -= TILE) {
      part_v weights[TILE];
      FOR_SIDE(k)
      weights[k] =
          first + k < m.n ? size_at(system->state, PIVOT_RECIPROCAL, first + k) : constant_v(0);
      add_product(sums, m, corner, first, weights);
    }
    synchronise();

    element_v image[TILE][TILE];
    FOR_SIDE(i) FOR_SIDE(j) image[j][i] = conjugate_v(sums[i][j]);
    FOR_SIDE(i) FOR_SIDE(j) {
      if (i <= j && corner.row == corner.col)
        sums[i][j] = i < j ? image[i][j] : from_part_v(real_part_v(sums[i][j]));
    }
    if (index < count) store_tile(m, corner.row, corner.col, sums);
    if (index < count && corner.row != corner.col) store_tile(m, corner.col, corner.row, image);
    synchronise();
    done += TEAM;
  } while (done < count);
}

// The lower triangle of `grid` holds the scaled matrix.
INLINE void invert_in_tiles(const System* system, Grid grid) {
  const Square m = {grid, order_of(system)};
  factor_in_tiles(system, m, 0);
  invert_factor_in_tiles(system, m);
  multiply_in_tiles(system, m);
}
