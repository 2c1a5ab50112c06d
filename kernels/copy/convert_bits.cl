// Conversion between IEEE formats in integers, for devices without fp64.
#pragma once

#include "common/macros.cl"

INLINE int fraction_bits(int precision) { return precision == 16 ? 10 : precision == 32 ? 23 : 52; }
INLINE int exponent_bias(int precision) {
  return (1 << (precision - 2 - fraction_bits(precision))) - 1;
}
INLINE ulong infinity_bits(int precision) {
  return (ulong)(2 * exponent_bias(precision) + 1) << fraction_bits(precision);
}

// Rounds a number without its sign to the nearest, ties to even. `from` and `to` are 16, 32 or 64.
INLINE ulong convert_bits(ulong size, int from, int to) {
  if (size == 0) return 0;
  if (size == infinity_bits(from)) return infinity_bits(to);
  if (size > infinity_bits(from)) return infinity_bits(to) | 1UL << (fraction_bits(to) - 1);

  // A denormal shares the lowest exponent. Any other number gains its leading bit.
  const int from_field = max((int)(size >> fraction_bits(from)), 1);
  const ulong significand = size - ((ulong)(from_field - 1) << fraction_bits(from));
  const int leading = 63 - (int)clz(significand);
  const int field =
      from_field - exponent_bias(from) + leading - fraction_bits(from) + exponent_bias(to);
  const int dropped = 62 - fraction_bits(to) + max(1 - field, 0);
  if (dropped > 63) return 0;

  const ulong aligned = significand << (62 - leading);
  const ulong almost_half = (1UL << (dropped - 1)) - 1;
  const ulong rounded = (aligned + almost_half + (aligned >> dropped & 1)) >> dropped;
  return min(((ulong)max(field - 1, 0) << fraction_bits(to)) + rounded, infinity_bits(to));
}
