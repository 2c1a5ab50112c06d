// A sub-group's block of C on the matrix engine, as engine_local.cl and engine_2d.cl both sum it.
// PRECISION is 16, and COLUMNS a multiple of 8.
#pragma once

#include "common/engine.cl"
#include "gemm/subgroup_block.cl"

#define OCTETS (COLUMNS / OCTET)
#define SLICES (DEPTH / SLICE)
#define FOR_OCTETS(i, j) \
  UNROLL for (int j = 0; j < OCTETS; ++j) UNROLL for (int i = 0; i < VECTORS; ++i)

typedef float8 BlockSums[OCTETS][VECTORS];

INLINE void multiply_block(const SliceOfA a[VECTORS], const SliceOfB b[OCTETS], BlockSums sums) {
  FOR_OCTETS(i, j) sums[j][i] = multiply_slices(a[i], b[j], sums[j][i]);
}

INLINE const __global ushort* bits_at(Matrix m, int row, int col) {
  return (const __global ushort*)address_of(m, row, col);
}

// Eight halves, with zeros from `count` on. It needs no alignment.
INLINE ushort8 gather_halves(const __global ushort* first, long step, int count) {
#define HALF(i) (i < count ? first[i * step] : (ushort)0)
  return (ushort8)(HALF(0), HALF(1), HALF(2), HALF(3), HALF(4), HALF(5), HALF(6), HALF(7));
#undef HALF
}

INLINE void finish_block(const Product* product, Block own, BlockSums sums) {
  element_v vectors[COLUMNS][VECTORS];
  FOR_OCTETS(i, j) {
    const union {
      float8 whole;
      float column[OCTET];
    } octet = {sums[j][i]};
    UNROLL for (int col = 0; col < OCTET; ++col) {
      vectors[j * OCTET + col][i] = broadcast(from_part(octet.column[col]));
    }
  }
  finish_sums(product, spread_of(own), vectors);
}
