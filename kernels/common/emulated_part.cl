// A part that stands in for fp64: a pair of floats times a power of two. In memory it is an IEEE
// 64-bit number. Only storing it can overflow or underflow. Included by arithmetic.cl.
//
// digits.high is zero, not finite, or in [1, 2) in size. The exponent is an int kept in a float's
// bits. Its bias makes those a normal number, which moves unchanged on any device. Zero has the
// lowest exponent, so that a part of zero bits is zero; infinities and NaN have the highest.

#define EXPONENT_BIAS 0x20000000
#define ZERO_EXPONENT (-EXPONENT_BIAS)
#define SPECIAL_EXPONENT 0x1000000

typedef struct {
  V(pair) digits;
  V(real) biased_exponent;
} V(part);

#define PART(digits, exponent) ((V(part)){digits, AS(float)((exponent) + EXPONENT_BIAS)})
#define EXPONENT(x) (AS(int)((x).biased_exponent) - EXPONENT_BIAS)

INLINE V(part) V(make_part)(V(pair) digits, V(mask) exponent) { return PART(digits, exponent); }
INLINE V(mask) V(exponent_of)(V(part) x) { return EXPONENT(x); }

// Zero below the range of normal floats. The exponent is at most 128, which gives infinity.
INLINE V(real) V(power_of_two)(V(mask) exponent) {
  return AS(float)(max(exponent + 127, (V(mask))0) << 23);
}

// digits·2^exponent, unless `rough` is infinite or NaN. That is the same operation on the
// operands' high digits alone, which gives exactly IEEE's special cases.
INLINE V(part) V(normalised)(V(pair) digits, V(mask) exponent, V(real) rough) {
  const V(mask) bits = AS(int)(digits.high), shift = (bits >> 23 & 0xff) - 127;
  const V(mask) finite = fabs(rough)<INFINITY, nonzero = shift> - 127;
  const V(real) high = AS(float)((bits & ~0x7f800000) | 0x3f800000);
  const V(real) low = digits.low * AS(float)((127 - shift) << 23 & 0x7f800000);
  return PART(
      PAIR(PICK(real, finite, PICK(real, nonzero, high, 0), rough), PICK(real, finite, low, 0)),
      PICK(mask, finite, PICK(mask, nonzero, exponent + shift, ZERO_EXPONENT), SPECIAL_EXPONENT));
}

// x·2^-exponent as a plain pair, where that does not overflow.
INLINE V(pair) V(digits_at)(V(part) x, V(mask) exponent) {
  const V(real) factor = V(power_of_two)(EXPONENT(x) - exponent);
  return PAIR(x.digits.high * factor, x.digits.low * factor);
}

INLINE V(part) V(part_of)(V(real) x) { return V(normalised)(PAIR(x, 0), 0, x); }
// Zero or infinite beyond float's range.
INLINE V(real) V(part_to_real)(V(part) x) {
  return x.digits.high * V(power_of_two)(min(EXPONENT(x), (V(mask))128));
}

INLINE V(part) V(aligned_sum)(V(part) x, V(part) y, V(real) rough) {
  const V(mask) exponent = max(EXPONENT(x), EXPONENT(y));
  return V(normalised)(V(pair_add)(V(digits_at)(x, exponent), V(digits_at)(y, exponent)), exponent,
                       rough);
}

INLINE V(part) V(part_add)(V(part) x, V(part) y) {
  return V(aligned_sum)(x, y, x.digits.high + y.digits.high);
}
INLINE V(part) V(part_negate)(V(part) x) {
  return (V(part)){{-x.digits.high, -x.digits.low}, x.biased_exponent};
}
INLINE V(part) V(part_abs)(V(part) x) { return PART(V(pair_abs)(x.digits), EXPONENT(x)); }
INLINE V(part) V(part_multiply)(V(part) x, V(part) y) {
  return V(normalised)(V(pair_multiply)(x.digits, y.digits), EXPONENT(x) + EXPONENT(y),
                       x.digits.high * y.digits.high);
}
INLINE V(part) V(part_multiply_add)(V(part) x, V(part) y, V(part) sum) {
  const V(part) product = PART(V(loose_product)(x.digits, y.digits), EXPONENT(x) + EXPONENT(y));
  return V(aligned_sum)(product, sum, x.digits.high * y.digits.high + sum.digits.high);
}

INLINE V(part) V(part_divide)(V(part) x, V(part) y) {
  const V(real) rough = x.digits.high / y.digits.high;
  const V(pair) digits = V(pair_choose)(rough == 0, PAIR(0, 0), V(pair_divide)(x.digits, y.digits));
  return V(normalised)(digits, EXPONENT(x) - EXPONENT(y), rough);
}

INLINE V(part) V(part_sqrt)(V(part) x) {
  const V(real) rough = sqrt(x.digits.high);
  const V(mask) exponent = EXPONENT(x) >> 1;
  const V(pair) digits =
      V(pair_choose)(rough == 0, PAIR(0, 0), V(pair_sqrt)(V(digits_at)(x, 2 * exponent)));
  return V(normalised)(digits, exponent, rough);
}

// The exponent of the leading bit, which is lower where the digits are a little less than 1.
INLINE V(mask) V(leading_exponent)(V(part) x) {
  return EXPONENT(x) - ((fabs(x.digits.high) == 1) & (x.digits.high * x.digits.low < 0) & 1);
}

// Comparisons with NaN are false. A number that is too large to store is not finite.
INLINE V(mask) V(part_is_zero)(V(part) x) { return x.digits.high == 0; }
INLINE V(mask) V(part_is_finite)(V(part) x) { return V(leading_exponent)(x) <= 1023; }
INLINE V(mask) V(part_less)(V(part) x, V(part) y) {
  const V(mask) exponent = max(EXPONENT(x), EXPONENT(y));
  const V(pair) a = V(digits_at)(x, exponent), b = V(digits_at)(y, exponent);
  return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}
INLINE V(part) V(part_choose)(V(mask) first, V(part) x, V(part) y) {
  return (V(part)){{PICK(real, first, x.digits.high, y.digits.high),
                    PICK(real, first, x.digits.low, y.digits.low)},
                   PICK(real, first, x.biased_exponent, y.biased_exponent)};
}

// The power of two that takes |x| into [1, 2), as far as a normal stored number can.
INLINE V(part) V(part_unit_scale)(V(part) x) {
  return PART(PAIR(1, 0), clamp(-V(leading_exponent)(x), (V(mask))(-1022), (V(mask))1023));
}

// The 53 bits are three exact floats, so denormals keep their precision too.
INLINE V(part) V(part_from_raw)(V(raw) bits) {
  const V(mask) upper = AS(int)(CONVERT(uint)(bits >> 32)), lower = AS(int)(CONVERT(uint)(bits));
  const V(mask) field = upper >> 20 & 0x7ff, fraction = upper & 0xfffff;
  const V(real) sign = AS(float)((upper & INT_MIN) | 0x3f800000);
  const V(pair) top = V(ordered_sum)(CONVERT(float)(fraction | min(field, (V(mask))1) << 20),
                                     CONVERT(float)(lower >> 16 & 0xffff) * 0x1p-16f);
  const V(pair) digits =
      V(ordered_sum)(top.high, top.low + CONVERT(float)(lower & 0xffff) * 0x1p-32f);
  const V(real) special = PICK(real, (fraction | lower) == 0, sign * INFINITY, NAN);
  return V(normalised)(V(pair_scale)(digits, sign), max(field, (V(mask))1) - (1023 + 20),
                       PICK(real, field == 0x7ff, special, sign));
}

INLINE V(raw) V(part_to_raw)(V(part) x) {
  const V(mask) bits = AS(int)(x.digits.high);
  const V(mask) exponent = V(leading_exponent)(x), borrowed = EXPONENT(x) - exponent;
  const V(mask) low = CONVERT(int)(V(pair_abs)(x.digits).low * V(power_of_two)(52 + borrowed));
  const VECTOR(long) significand =
      (CONVERT(long)(((bits & 0x7fffff) | 0x800000) << borrowed) << 29) + CONVERT(long)(low);
  // The significand's leading bit, or its rounding, carries into the exponent field.
  const V(mask) field = clamp(exponent + 1022, (V(mask))0, (V(mask))0x7fe);
  const VECTOR(long) dropped = CONVERT(long)(clamp(-1022 - exponent, (V(mask))0, (V(mask))60));
  const VECTOR(long) rounded = (((significand << 1) >> dropped) + 1) >> 1;
  const VECTOR(ulong) size = AS(ulong)(CONVERT(long)(field) << 52) + AS(ulong)(rounded);
  const V(mask) is_nan = (bits & INT_MAX) > 0x7f800000;
  const V(mask) flags = (bits & INT_MIN) | PICK(mask, is_nan, 0x80000, 0);
  return min(size, (VECTOR(ulong))0x7ff0000000000000UL) | CONVERT(ulong)(AS(uint)(flags)) << 32;
}

#undef PART
#undef EXPONENT
