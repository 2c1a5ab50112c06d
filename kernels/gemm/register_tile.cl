// The CPU's inner loop: a tile of sums in registers, fed from packed operands.
//
//   VECTORS  the tile's height, in vectors
//   COLUMNS  its width
//   DEPTH    the most steps of k that a packed operand holds; a multiple of WIDTH
//
// Packed A is a row of slivers, each a tile high, holding VECTORS vectors per step of k.
// Packed B holds each column as PLANES runs of DEPTH reals.
#pragma once

#include "common/matrix.cl"

#define TILE_ROWS (VECTORS * WIDTH)
#define PACKED_COLUMN (PLANES * DEPTH)

#define FOR_TILE(i, j) \
  UNROLL for (int j = 0; j < COLUMNS; ++j) UNROLL for (int i = 0; i < VECTORS; ++i)

INLINE void accumulate_tile(element_v sums[COLUMNS][VECTORS], const __global element_v* sliver,
                            const __global real* columns, int depth) {
#pragma unroll 4
  for (int p = 0; p < depth; ++p, sliver += VECTORS, ++columns) {
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      Planes factor;
      UNROLL for (int plane = 0; plane < PLANES; ++plane) {
        factor.plane[plane] = columns[j * PACKED_COLUMN + plane * DEPTH];
      }
      UNROLL for (int i = 0; i < VECTORS; ++i) {
        sums[j][i] = multiply_add_v(sliver[i], broadcast(factor.whole), sums[j][i]);
      }
    }
  }
}

// Visits the WIDTH × WIDTH tiles of a rows × cols area in the order that `m` lies in memory.
#define FOR_TILES_IN_MEMORY_ORDER(m, rows, cols, row, col)                                         \
  for (int down_ = abs(m.row_step) <= abs(m.col_step), outer_ = 0; outer_ < (down_ ? cols : rows); \
       outer_ += WIDTH)                                                                            \
    for (int inner_ = 0, row, col; row = down_ ? inner_ : outer_, col = down_ ? outer_ : inner_,   \
             inner_ < (down_ ? rows : cols);                                                       \
         inner_ += WIDTH)

INLINE void pack_slivers(Matrix a, __global element_v* packed) {
  const int rows = divide_up(a.rows, TILE_ROWS) * TILE_ROWS;
  FOR_TILES_IN_MEMORY_ORDER(a, rows, a.cols, row, col) {
    element_v tile[WIDTH];
    read_tile(a, row, col, tile);
    __global element_v* target =
        packed + (row / TILE_ROWS * DEPTH + col) * VECTORS + row % TILE_ROWS / WIDTH;
    UNROLL for (int j = 0; j < WIDTH; ++j) target[j * VECTORS] = tile[j];
  }
}

// Pads with zeros to whole register tiles, and then to a multiple of WIDTH columns.
INLINE void pack_columns(Matrix b, __global real* packed) {
  const int cols = divide_up(b.cols, COLUMNS) * COLUMNS;
  FOR_TILES_IN_MEMORY_ORDER(b, b.rows, cols, row, col) {
    element_v tile[WIDTH];
    read_tile(b, row, col, tile);
    UNROLL for (int j = 0; j < WIDTH; ++j) {
      const Planes_v vector = {tile[j]};
      UNROLL for (int plane = 0; plane < PLANES; ++plane) {
        *(__global real_v*)(packed + (col + j) * PACKED_COLUMN + plane * DEPTH + row) =
            vector.plane[plane];
      }
    }
  }
}
