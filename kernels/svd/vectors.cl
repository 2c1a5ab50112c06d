// The bidiagonal vectors of a matrix, and the scale that they are in.
#pragma once

#include "abi/svd.h"
#include "common/matrix.cl"
#include "svd/bits.cl"

// The host promises both of these for scratch memory. Saying so drops the other paths.
INLINE Matrix column_major(Matrix m) {
  m.row_step = 1;
  m.conjugate = false;
  return m;
}

// The upper 32 bits of the largest real or imaginary part in A, without its sign.
INLINE __global int* largest_word(Matrix vectors) {
  return (__global int*)address_of(vectors, 0, SVD_LARGEST);
}

INLINE bool is_all_finite(Matrix vectors) {
  return *largest_word(vectors) < upper_word(INFINITY_BITS);
}

// The power of two that takes A's largest part near 1. It and its inverse are normal numbers.
INLINE part scale_of(Matrix vectors) {
  const bits largest = (bits)*largest_word(vectors) << (PRECISION - 32);
  return part_unit_scale(part_from_bits(max(largest, POWER_BITS(1 - EXPONENT_OF_ONE))));
}

// Anything below this, in a matrix scaled to 1, counts as zero. Its square is still a normal
// number.
#define NEGLIGIBLE_BITS POWER_BITS(-2 * DIGITS)
INLINE part negligible(void) { return part_from_bits(NEGLIGIBLE_BITS); }
