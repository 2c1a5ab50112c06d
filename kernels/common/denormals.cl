// Denormal inputs on a device that flushes them. Their bits still arrive, so they are scaled into
// the normal range as bits, before any arithmetic meets them.
//
//   DENORMALS  1 if results below the smallest normal number are kept
#pragma once

#include "common/element.cl"

#if !DENORMALS

#if PRECISION == 64
#define LEAST_NORMAL DBL_MIN
#else
#define LEAST_NORMAL FLT_MIN
#endif

INLINE mask_v is_below_normal(real_v x) { return fabs(x) < LEAST_NORMAL; }

// x / LEAST_NORMAL, for such an x.
INLINE real_v in_least_normals(real_v x) {
  const real_v one = 1, exponent_bits = INFINITY;
  const real_v with_leading_one = bitselect(x, one, exponent_bits);
  return with_leading_one - copysign(one, with_leading_one);
}

#endif

INLINE part_v part_scale_twice(part_v x, part_v first, part_v second) {
  const part_v scaled = part_multiply_v(part_multiply_v(x, first), second);
#if DENORMALS
  return scaled;
#else
  return is_below_normal(x) ? in_least_normals(x) * second * (first * LEAST_NORMAL) : scaled;
#endif
}

// x·first·second, for powers of two. Where x is an input, `first` is at least 1.
INLINE element_v scale_twice(element_v x, part_v first, part_v second) {
  return from_parts_v(part_scale_twice(real_part_v(x), first, second),
                      part_scale_twice(imaginary_part_v(x), first, second));
}
