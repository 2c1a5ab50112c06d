// A candidate for a pivot as one number, so that the search is a maximum of integers.
#pragma once

#include "common/element.cl"

// The leading bits of the entry's size, and then its place in the bits of `mask`, which exceeds
// every place. Sizes that tie go to the upper row. Places count down from mask - 1: from `mask`,
// reading one back is a complement, which Intel's CPU runtime 2026.2 gets wrong with AVX-512.
INLINE uint pivot_key(element entry, int place, uint mask) {
  const part size = magnitude(entry);
#if EMULATED
  const uint bits = (uint)clamp(exponent_of(size) + 1023, 0, 2047) << 21 |
                    (as_uint(size.digits.high) & 0x7fffff) >> 2;
#elif PRECISION == 64
  const uint bits = (uint)(as_ulong(size) >> 31);
#else
  const uint bits = as_uint(size) << 1;
#endif
  return (bits & ~mask) | (mask - 1 - place);
}

INLINE int place_in_key(uint key, uint mask) { return mask - 1 - (key & mask); }

INLINE uint largest_key(const __local uint4* keys, int count) {
  uint4 best = keys[0];
  UNROLL for (int i = 1; i < count / 4; ++i) best = max(best, keys[i]);
  return max(max(best.x, best.y), max(best.z, best.w));
}
