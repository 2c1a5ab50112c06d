// A number as the unevaluated sum of two floats, good for 44 bits or more. Finite values only.
// Included by arithmetic.cl.
//
// Wherever a rounding error is recovered, the products are exact or are explicit calls of fma, so
// it does not matter whether the compiler contracts them with a sum.

typedef struct {
  V(real) high, low;
} V(pair);

INLINE V(pair) V(pair_of)(V(real) high, V(real) low) {
  const V(pair) x = {high, low};
  return x;
}
INLINE V(pair) V(pair_choose)(V(mask) first, V(pair) x, V(pair) y) {
  return V(pair_of)(first ? x.high : y.high, first ? x.low : y.low);
}
// The factor is zero or a power of two, of either sign.
INLINE V(pair) V(pair_scale)(V(pair) x, V(real) factor) {
  return V(pair_of)(x.high * factor, x.low * factor);
}
INLINE V(pair) V(pair_negate)(V(pair) x) { return V(pair_of)(-x.high, -x.low); }
INLINE V(pair) V(pair_abs)(V(pair) x) { return V(pair_choose)(x.high < 0, V(pair_negate)(x), x); }

// The rounded sum and its error (Knuth).
INLINE V(pair) V(exact_sum)(V(real) x, V(real) y) {
#pragma OPENCL FP_CONTRACT OFF
  const V(real) sum = x + y, from_y = sum - x;
  return V(pair_of)(sum, (x - (sum - from_y)) + (y - from_y));
}

// The same in half the steps, where x is zero or the larger (Dekker).
INLINE V(pair) V(ordered_sum)(V(real) x, V(real) y) {
#pragma OPENCL FP_CONTRACT OFF
  const V(real) sum = x + y;
  return V(pair_of)(sum, y - (sum - x));
}

#if FMA

INLINE V(pair) V(exact_product)(V(real) x, V(real) y) {
  const V(real) product = fma(x, y, (V(real))0);
  return V(pair_of)(product, fma(x, y, -product));
}

#else

// Two halves of 12 bits each, whose products fit a float.
INLINE V(pair) V(halves)(V(real) x) {
  const V(real) high = AS(float)((AS(uint)(x) + 0x800U) & ~0xfffU);
  return V(pair_of)(high, x - high);
}

INLINE V(pair) V(exact_product)(V(real) x, V(real) y) {
  const V(pair) a = V(halves)(x), b = V(halves)(y);
  const V(pair) product = V(ordered_sum)(a.high * b.high, a.high * b.low + a.low * b.high);
  return V(pair_of)(product.high, product.low + a.low * b.low);
}

#endif

// Its low half may overlap the last bits of its high half, which pair_add allows.
INLINE V(pair) V(loose_product)(V(pair) x, V(pair) y) {
  const V(pair) product = V(exact_product)(x.high, y.high);
  return V(pair_of)(
      product.high,
      V(real_multiply_add)(x.high, y.low, V(real_multiply_add)(x.low, y.high, product.low)));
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
  V(pair) quotient = V(pair_of)(x.high / y.high, 0);
  UNROLL for (int step = 0; step < 2; ++step) {
    const V(pair) rest = V(pair_multiply_add)(V(pair_negate)(quotient), y, x);
    quotient = V(ordered_sum)(quotient.high, quotient.low + rest.high / y.high);
  }
  return quotient;
}

INLINE V(pair) V(pair_sqrt)(V(pair) x) {
  V(pair) root = V(pair_of)(sqrt(x.high), 0);
  UNROLL for (int step = 0; step < 2; ++step) {
    const V(pair) rest = V(pair_multiply_add)(V(pair_negate)(root), root, x);
    root = V(ordered_sum)(root.high, root.low + rest.high / (2 * root.high));
  }
  return root;
}

// A pair in 64 bits of memory, with the high half in the upper word.
INLINE V(pair) V(pair_from_bits)(V(raw) bits) {
  return V(pair_of)(AS(float)(CONVERT(uint)(bits >> 32)), AS(float)(CONVERT(uint)(bits)));
}
INLINE V(raw) V(pair_to_bits)(V(pair) x) {
  return CONVERT(ulong)(AS(uint)(x.high)) << 32 | CONVERT(ulong)(AS(uint)(x.low));
}
