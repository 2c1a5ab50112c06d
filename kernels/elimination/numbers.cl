// The arithmetic of norms and of scales, which are powers of two. Everything here is a vector.
//
//   DENORMALS  as in common/denormals.cl
#pragma once

#include "common/exact_sum.cl"

#if PRECISION == 64
#define LEAST_EXPONENT (-1022)
#define FRACTION_BITS 52
#else
#define LEAST_EXPONENT (-126)
#define FRACTION_BITS 23
#endif
#define ROUNDOFF (EMULATED ? 0x1p-48f : PRECISION == 64 ? 0x1p-53f : 0x1p-24f)

// A result with this relative error has failed.
#define HOPELESS 0.25f

#define AS_REALS JOIN(as_, LANES_OF(REAL))
#define AS_BITS JOIN(as_, LANES_OF(REAL_BITS))
#define AS_UNSIGNED JOIN(as_, LANES_OF(JOIN(u, REAL_BITS)))
#if WIDTH == 1
#define LANES_OF(type) type
#else
#define LANES_OF(type) JOIN(type, WIDTH)
#endif

typedef union {
  mask_v whole;
#if WIDTH == 1
  int lane[1];
#else
  REAL_BITS lane[WIDTH];
#endif
} Indices;

INLINE mask_v every_lane(bool truth) { return (mask_v)(WIDTH == 1 ? truth : -(int)truth); }
INLINE int index_in_lane(mask_v indices, int lane) { return (int)((Indices){indices}).lane[lane]; }

INLINE bool any_lane(mask_v lanes) {
  const Indices each = {lanes};
  REAL_BITS found = 0;
  UNROLL for (int i = 0; i < WIDTH; ++i) found |= each.lane[i];
  return found != 0;
}

INLINE element in_lane(element_v x, int lane) {
  const Planes_v lanes = {x};
  return get_lane(&lanes, WIDTH == 1 ? 0 : lane);
}
INLINE part part_in_lane(part_v x, int lane) { return real_part(in_lane(from_part_v(x), lane)); }

INLINE part_v constant_v(real x) { return part_of_v((real_v)x); }
INLINE part_v plus(part_v x, part_v y) { return part_add_v(x, y); }
INLINE part_v times(part_v x, part_v y) { return part_multiply_v(x, y); }
INLINE part_v over(part_v x, part_v y) { return part_divide_v(x, y); }
INLINE mask_v below(part_v x, real limit) { return part_less_v(x, constant_v(limit)); }
INLINE part_v only_where(mask_v kept, part_v x) { return part_choose_v(kept, x, constant_v(0)); }

// These two keep a NaN in x, and pass over one in y.
INLINE part_v larger(part_v x, part_v y) { return part_choose_v(part_less_v(x, y), y, x); }
INLINE part_v smaller(part_v x, part_v y) { return part_choose_v(part_less_v(y, x), y, x); }

// The same where x is not NaN, in the one instruction that a GPU has for it.
INLINE part_v larger_number(part_v x, part_v y) {
#if EMULATED || NATIVE_CPU
  return larger(x, y);
#else
  return fmax(x, y);
#endif
}

INLINE part_v nan_as_infinity(part_v x) {
  return part_choose_v(part_is_finite_v(x), x, constant_v(INFINITY));
}

// x / y, where 0 / 0 is 0.
INLINE part_v ratio(part_v x, part_v y) { return part_choose_v(part_is_zero_v(x), x, over(x, y)); }

// For entries as they are given, whose magnitude could overflow.
INLINE part_v safe_magnitude(element_v x) {
  return magnitude_v(COMPLEX ? scale_v(x, constant_v(0.5f)) : x);
}

INLINE element_v not_a_number_v(void) { return from_parts_v(constant_v(NAN), constant_v(NAN)); }

#if EMULATED

INLINE mask_v exponent_in(part_v normal) { return exponent_of_v(normal); }
INLINE part_v two_to(mask_v exponent) { return make_part_v(pair_of_v(1, 0), exponent); }

INLINE part_v shifted(part_v x, mask_v shift) {
  const mask_v is_ordinary = (x.digits.high != 0) & (fabs(x.digits.high) < INFINITY);
  return make_part_v(x.digits, exponent_of_v(x) + (is_ordinary ? shift : (mask_v)0));
}

INLINE element_v rescale(element_v x, part_v first, part_v second) {
  const mask_v shift = exponent_of_v(first) + exponent_of_v(second);
  return from_parts_v(shifted(real_part_v(x), shift), shifted(imaginary_part_v(x), shift));
}

#else

INLINE mask_v exponent_in(part_v normal) {
  return (AS_BITS(normal) >> FRACTION_BITS) + (LEAST_EXPONENT - 1);
}
INLINE part_v two_to(mask_v exponent) {
  return AS_REALS((LANES_OF(REAL_BITS))(exponent - (LEAST_EXPONENT - 1)) << FRACTION_BITS);
}

// x·first·second, in two equal steps, so that the middle is in range if the result is.
INLINE element_v rescale(element_v x, part_v first, part_v second) {
  typedef LANES_OF(JOIN(u, REAL_BITS)) bits_v;
  const bits_v sum = AS_UNSIGNED(first) + AS_UNSIGNED(second);
  const bits_v middle = sum >> (FRACTION_BITS + 1) << FRACTION_BITS;
  return scale_twice(x, AS_REALS(middle), AS_REALS(sum - middle));
}

#endif

INLINE part_v rescale_size(part_v size, part_v first, part_v second) {
  return real_part_v(rescale(from_part_v(size), first, second));
}

// 1 / scale, as far as a normal number can.
INLINE part_v inverse_scale(part_v scale) { return part_unit_scale_v(scale); }

INLINE part_v whole_number(mask_v count) {
  return part_of_v(JOIN(convert_, LANES_OF(REAL))(count));
}

// The exponent of x's leading bit, for a denormal too. It is very low for zero.
INLINE mask_v leading_bit(part_v x) {
  const part_v unit = part_unit_scale_v(x);
  return exponent_in(times(x, unit)) - exponent_in(unit);
}

// The relative error that underflow can cause in n numbers whose 1-norm is `size`, if they were
// computed at about 1 and then multiplied by the two scales.
INLINE part_v underflow_error(int n, part_v size, part_v first, part_v second) {
  const mask_v none = 0;
  const mask_v exponent = max(exponent_in(first) + exponent_in(second), none) - leading_bit(size) +
                          (LEAST_EXPONENT - (DENORMALS ? FRACTION_BITS : 0));
  return times(constant_v(n), two_to(clamp(exponent, none - 100, none)));
}

// Entry `index` of a probe: between 0.5 and 1 in size, with 24 bits, and the same in every call.
INLINE real_v probe_entry(mask_v probe, mask_v index) {
  typedef LANES_OF(uint) bits_v;
  bits_v bits = (JOIN(convert_, LANES_OF(uint))(index * 64 + probe) + 1) * 0x9e3779b1u;
  bits = (bits ^ bits >> 15) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  bits = ((bits ^ bits >> 16) & 0x807fffffu) | 0x3f000000u;
  return JOIN(convert_, LANES_OF(REAL))(JOIN(as_, LANES_OF(float))(bits));
}
