// Stored numbers as integers. Those without a sign are in the same order either way, with
// infinity and NaN at the top, and no device flushes a denormal that it takes for an integer.
#pragma once

#include "common/element.cl"

#if PRECISION == 64
#define BITS long
#define FRACTION_BITS 52
#define EXPONENT_OF_ONE 1023
#else
#define BITS int
#define FRACTION_BITS 23
#define EXPONENT_OF_ONE 127
#endif
// The bits of a significand that the arithmetic keeps.
#define DIGITS (EMULATED ? 48 : FRACTION_BITS + 1)

#if WIDTH == 1
#define WIDE(type) type
#else
#define WIDE(type) JOIN(type, WIDTH)
#endif

typedef BITS bits;
typedef WIDE(BITS) bits_v;

#define POWER_BITS(exponent) ((bits)(EXPONENT_OF_ONE + (exponent)) << FRACTION_BITS)
#define INFINITY_BITS POWER_BITS(EXPONENT_OF_ONE + 1)

INLINE int upper_word(bits x) { return (int)(x >> (PRECISION - 32)); }

INLINE bits bits_of_part(part x) { return JOIN(as_, BITS)(part_to_raw(x)); }
INLINE part part_from_bits(bits x) { return part_from_raw(JOIN(as_, RAW)(x)); }
INLINE part_v part_from_bits_v(bits_v x) { return part_from_raw_v(JOIN(as_, WIDE(RAW))(x)); }

INLINE bits_v unsigned_bits_v(raw_v x) {
  return JOIN(as_, WIDE(BITS))(x) & (INFINITY_BITS | (INFINITY_BITS - 1));
}

INLINE bits largest_lane(bits_v x) {
  const union {
    bits_v whole;
    bits lane[WIDTH];
  } lanes = {x};
  bits largest = lanes.lane[0];
  UNROLL for (int i = 1; i < WIDTH; ++i) largest = max(largest, lanes.lane[i]);
  return largest;
}
