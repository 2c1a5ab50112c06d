// The CPU's inner loop: a tile of sums in registers.
//
//   VECTORS  the tile's height, in vectors
//   COLUMNS  its width
//   DEPTH    for accumulate_tile, the steps of k that packed B holds; a multiple of WIDTH
//
// Packed A is a row of slivers, each a tile high, holding VECTORS vectors per step of k.
// Packed B holds each column as PLANES runs of reals.
#pragma once

#include "common/matrix.cl"

#define TILE_ROWS (VECTORS * WIDTH)

// The first `vectors` × `columns` sums of a tile. Both must be constants.
#define FOR_CORNER(i, j, vectors, columns) \
  UNROLL for (int j = 0; j < COLUMNS; ++j) \
      UNROLL for (int i = 0; i < VECTORS; ++i) if (i < (vectors) && j < (columns))
#define FOR_TILE(i, j) FOR_CORNER(i, j, VECTORS, COLUMNS)

// One step of k. Column j of B has its planes `plane_step` apart, from b[offsets[j]] on.
INLINE void accumulate_step(element_v sums[COLUMNS][VECTORS], const element_v a[VECTORS],
                            const __global real* b, const long offsets[COLUMNS], long plane_step,
                            int vectors, int columns) {
  FOR_CORNER(i, j, vectors, columns) {
    Planes factor;
    UNROLL for (int plane = 0; plane < PLANES; ++plane) {
      factor.plane[plane] = (b + plane * plane_step)[offsets[j]];
    }
    sums[j][i] = multiply_add_v(a[i], broadcast(factor.whole), sums[j][i]);
  }
}

#ifdef DEPTH
#define PACKED_COLUMN (PLANES * DEPTH)

INLINE void accumulate_tile(element_v sums[COLUMNS][VECTORS], const __global element_v* sliver,
                            const __global real* columns, int depth) {
  long offsets[COLUMNS];
  UNROLL for (int j = 0; j < COLUMNS; ++j) offsets[j] = j * PACKED_COLUMN;
#pragma unroll 4
  for (int p = 0; p < depth; ++p, sliver += VECTORS, ++columns) {
    element_v a[VECTORS];
    UNROLL for (int i = 0; i < VECTORS; ++i) a[i] = sliver[i];
    accumulate_step(sums, a, columns, offsets, DEPTH, VECTORS, COLUMNS);
  }
}
#endif
