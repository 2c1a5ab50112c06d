// Sums and products of reals, together with their rounding errors. Included by arithmetic.cl.
//
// Every product here is exact or is an explicit call of fma, so it does not matter whether the
// compiler contracts it with a sum.

typedef struct {
  V(real) high, low;
} V(pair);

// The smallest helpers are macros, because rusticl's compile time grows with the square of the
// variables and parameters that a kernel inlines.
#define PAIR(high, low) ((V(pair)){(V(real))(high), (V(real))(low)})

INLINE V(pair) V(pair_of)(V(real) high, V(real) low) { return PAIR(high, low); }

// The rounded sum and its error (Knuth).
INLINE V(pair) V(exact_sum)(V(real) x, V(real) y) {
#pragma OPENCL FP_CONTRACT OFF
  const V(real) sum = x + y, from_y = sum - x;
  return PAIR(sum, (x - (sum - from_y)) + (y - from_y));
}

// The same in half the steps, where x is zero or the larger (Dekker).
INLINE V(pair) V(ordered_sum)(V(real) x, V(real) y) {
#pragma OPENCL FP_CONTRACT OFF
  const V(real) sum = x + y;
  return PAIR(sum, y - (sum - x));
}

#if TRUE_FMA

INLINE V(pair) V(exact_product)(V(real) x, V(real) y) {
  const V(real) product = fma(x, y, (V(real))0);
  return PAIR(product, fma(x, y, -product));
}

#else

// Two halves of 12 bits each, whose products fit a float.
INLINE V(pair) V(halves)(V(real) x) {
  const V(real) high = AS(float)((AS(uint)(x) + 0x800U) & ~0xfffU);
  return PAIR(high, x - high);
}

INLINE V(pair) V(exact_product)(V(real) x, V(real) y) {
  const V(pair) a = V(halves)(x), b = V(halves)(y);
  const V(pair) product = V(ordered_sum)(a.high * b.high, a.high * b.low + a.low * b.high);
  return PAIR(product.high, product.low + a.low * b.low);
}

#endif
