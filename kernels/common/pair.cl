// A number as the unevaluated sum of two floats, good for 44 bits or more. Finite values only.
// Included by arithmetic.cl.

// Unlike `?:` on scalars, this never branches.
#define PICK(type, first, x, y) select((V(type))(y), (V(type))(x), first)

INLINE V(pair) V(pair_choose)(V(mask) first, V(pair) x, V(pair) y) {
  return PAIR(PICK(real, first, x.high, y.high), PICK(real, first, x.low, y.low));
}
// The factor is zero or a power of two, of either sign.
INLINE V(pair) V(pair_scale)(V(pair) x, V(real) factor) {
  return PAIR(x.high * factor, x.low * factor);
}
INLINE V(pair) V(pair_negate)(V(pair) x) { return PAIR(-x.high, -x.low); }
INLINE V(pair) V(pair_abs)(V(pair) x) {
  return PAIR(fabs(x.high), PICK(real, x.high < 0, -x.low, x.low));
}

// Its low half may overlap the last bits of its high half, which pair_add allows.
INLINE V(pair) V(loose_product)(V(pair) x, V(pair) y) {
  const V(pair) product = V(exact_product)(x.high, y.high);
  return PAIR(product.high, V(real_multiply_add)(x.high, y.low,
                                                 V(real_multiply_add)(x.low, y.high, product.low)));
}

INLINE V(pair) V(pair_add)(V(pair) x, V(pair) y) {
  const V(pair) sum = V(exact_sum)(x.high, y.high);
  return V(ordered_sum)(sum.high, sum.low + (x.low + y.low));
}

INLINE V(pair) V(pair_multiply)(V(pair) x, V(pair) y) {
  const V(pair) product = V(loose_product)(x, y);
  return V(ordered_sum)(product.high, product.low);
}

INLINE V(pair) V(pair_multiply_add)(V(pair) x, V(pair) y, V(pair) sum) {
  return V(pair_add)(V(loose_product)(x, y), sum);
}

// A device's quotients and roots may be several ulps off, so each takes two corrections.
INLINE V(pair) V(pair_divide)(V(pair) x, V(pair) y) {
  V(pair) quotient = PAIR(x.high / y.high, 0);
  UNROLL for (int step = 0; step < 2; ++step) {
    const V(pair) rest = V(pair_multiply_add)(V(pair_negate)(quotient), y, x);
    quotient = V(ordered_sum)(quotient.high, quotient.low + rest.high / y.high);
  }
  return quotient;
}

INLINE V(pair) V(pair_sqrt)(V(pair) x) {
  V(pair) root = PAIR(sqrt(x.high), 0);
  UNROLL for (int step = 0; step < 2; ++step) {
    const V(pair) rest = V(pair_multiply_add)(V(pair_negate)(root), root, x);
    root = V(ordered_sum)(root.high, root.low + rest.high / (2 * root.high));
  }
  return root;
}

// A pair in 64 bits of memory, with the high half in the upper word.
INLINE V(pair) V(pair_from_bits)(V(raw) bits) {
  return PAIR(AS(float)(CONVERT(uint)(bits >> 32)), AS(float)(CONVERT(uint)(bits)));
}
INLINE V(raw) V(pair_to_bits)(V(pair) x) {
  return CONVERT(ulong)(AS(uint)(x.high)) << 32 | CONVERT(ulong)(AS(uint)(x.low));
}
