// Conversion between IEEE formats in integers, for devices without fp64.
#pragma once

#include "common/macros.cl"

typedef struct {
  int sign_bit, fraction_bits;
} Encoding;

INLINE int exponent_bias(Encoding e) { return (1 << (e.sign_bit - 1 - e.fraction_bits)) - 1; }
INLINE ulong infinity_bits(Encoding e) {
  return (ulong)(2 * exponent_bias(e) + 1) << e.fraction_bits;
}

// Rounds a number without its sign to the nearest, ties to even.
INLINE ulong convert_bits(ulong size, Encoding from, Encoding to) {
  if (size == 0) return 0;
  if (size == infinity_bits(from)) return infinity_bits(to);
  if (size > infinity_bits(from)) return infinity_bits(to) | 1UL << (to.fraction_bits - 1);

  // A denormal shares the lowest exponent. Any other number gains its leading bit.
  const int from_field = max((int)(size >> from.fraction_bits), 1);
  const ulong significand = size - ((ulong)(from_field - 1) << from.fraction_bits);
  const int leading = 63 - (int)clz(significand);
  const int field =
      from_field - exponent_bias(from) + leading - from.fraction_bits + exponent_bias(to);
  const int dropped = 62 - to.fraction_bits + max(1 - field, 0);
  if (dropped > 63) return 0;

  const ulong aligned = significand << (62 - leading);
  const ulong almost_half = (1UL << (dropped - 1)) - 1;
  const ulong rounded = (aligned + almost_half + (aligned >> dropped & 1)) >> dropped;
  return min(((ulong)max(field - 1, 0) << to.fraction_bits) + rounded, infinity_bits(to));
}
