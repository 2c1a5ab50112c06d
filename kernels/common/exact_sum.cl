// A sum of products that carries its own rounding errors, for residuals, which cancel almost
// completely. It has twice the bits of a float or double, and half as many again as emulation.
#pragma once

#include "common/denormals.cl"

// The sum is value + rest.
typedef struct {
  element_v value, rest;
} ExactSum;

#if EMULATED

// `value` keeps to the digits of one float, because two such parts add exactly.
INLINE void add_exact_part(part_v* value, part_v* rest, part_v x, part_v y) {
  const mask_v exponent = exponent_of_v(x) + exponent_of_v(y);
  const pair_v head = exact_product_v(x.digits.high, y.digits.high);
  const pair_v tail = pair_multiply_add_v(
      pair_of_v(x.digits.high, 0), pair_of_v(y.digits.low, 0),
      pair_multiply_add_v(pair_of_v(x.digits.low, 0), y.digits, pair_of_v(head.low, 0)));
  const part_v sum = part_add_v(*value, make_part_v(pair_of_v(head.high, 0), exponent));
  *value = make_part_v(pair_of_v(sum.digits.high, 0), exponent_of_v(sum));
  *rest = part_add_v(part_add_v(*rest, make_part_v(tail, exponent)),
                     make_part_v(pair_of_v(sum.digits.low, 0), exponent_of_v(sum)));
}

// The last few of a stored number's 53 bits, which loading it rounds away.
INLINE part bits_rounded_away(raw bits) {
  const part kept = part_from_raw(bits);
  const float units = (int)(bits - part_to_raw(kept));
  const int unit = max((int)(bits >> 52) & 0x7ff, 1) - 1075;
  return normalised(pair_of(kept.digits.high < 0 ? -units : units, 0), unit, 0);
}

INLINE element rounded_away(const __global stored* address) {
  const raw_element x = raw_element_load(address);
  return from_parts(bits_rounded_away(x.re), bits_rounded_away(x.im));
}

#else

INLINE void add_exact_part(part_v* value, part_v* rest, part_v x, part_v y) {
#if !DENORMALS
  x = is_below_normal(y) ? x * LEAST_NORMAL : x;
  y = is_below_normal(y) ? in_least_normals(y) : y;
#endif
#if !TRUE_FMA
  // The lower half of a tiny factor could be flushed, so x takes over y's exponent.
  const real_v scale = fmin(part_unit_scale_v(y), 0x1p126f);
  x *= part_unit_scale_v(scale);
  y *= scale;
#endif
  const pair_v product = exact_product_v(x, y), sum = exact_sum_v(*value, product.high);
  *value = sum.high;
  *rest += sum.low + product.low;
}

#endif

INLINE void add_exact_product(ExactSum* sum, element_v x, element_v y) {
#if COMPLEX
  add_exact_part(&sum->value.re, &sum->rest.re, x.re, y.re);
  add_exact_part(&sum->value.re, &sum->rest.re, part_negate_v(x.im), y.im);
  add_exact_part(&sum->value.im, &sum->rest.im, x.re, y.im);
  add_exact_part(&sum->value.im, &sum->rest.im, x.im, y.re);
#else
  add_exact_part(&sum->value, &sum->rest, x, y);
#endif
}
