// Complex numbers over any kind of part. Included by arithmetic.cl.

typedef struct {
  V(part) re, im;
} V(element);

INLINE V(element) V(from_parts)(V(part) re, V(part) im) {
  const V(element) x = {re, im};
  return x;
}
INLINE V(part) V(real_part)(V(element) x) { return x.re; }
INLINE V(part) V(imaginary_part)(V(element) x) { return x.im; }

INLINE V(element) V(multiply_add)(V(element) x, V(element) y, V(element) sum) {
  return V(from_parts)(
      V(part_multiply_add)(V(part_negate)(x.im), y.im, V(part_multiply_add)(x.re, y.re, sum.re)),
      V(part_multiply_add)(x.re, y.im, V(part_multiply_add)(x.im, y.re, sum.im)));
}

INLINE V(element) V(multiply)(V(element) x, V(element) y) {
  return V(from_parts)(
      V(part_multiply_add)(V(part_negate)(x.im), y.im, V(part_multiply)(x.re, y.re)),
      V(part_multiply_add)(x.re, y.im, V(part_multiply)(x.im, y.re)));
}

// |re| + |im|: within a factor of 1.5 of the modulus, and much cheaper.
INLINE V(part) V(magnitude)(V(element) x) {
  return V(part_add)(V(part_abs)(x.re), V(part_abs)(x.im));
}

#if EMULATED != PLAIN_PAIRS

// The next two square x only after scaling it to about 1, so that nothing overflows.
INLINE V(part) V(scaled_square)(V(element) x, V(part) factor) {
  const V(part) re = V(part_multiply)(x.re, factor), im = V(part_multiply)(x.im, factor);
  return V(part_multiply_add)(re, re, V(part_multiply)(im, im));
}

INLINE V(part) V(modulus)(V(element) x) {
  const V(part) factor = V(part_unit_scale)(V(magnitude)(x));
  return V(part_divide)(V(part_sqrt)(V(scaled_square)(x, factor)), factor);
}

INLINE V(element) V(reciprocal)(V(element) x) {
  const V(part) factor = V(part_unit_scale)(V(magnitude)(x));
  const V(part) square = V(scaled_square)(x, factor);
  const V(part) re = V(part_divide)(V(part_multiply)(x.re, factor), square);
  const V(part) im = V(part_divide)(V(part_multiply)(x.im, factor), square);
  return V(from_parts)(V(part_multiply)(re, factor), V(part_multiply)(V(part_negate)(im), factor));
}

#endif
