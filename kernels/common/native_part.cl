// A part that the hardware has: a float or a double. Included by arithmetic.cl.

typedef V(real) V(part);

INLINE V(part) V(part_of)(V(real) x) { return x; }
INLINE V(real) V(part_to_real)(V(part) x) { return x; }

INLINE V(part) V(part_add)(V(part) x, V(part) y) { return x + y; }
INLINE V(part) V(part_negate)(V(part) x) { return -x; }
INLINE V(part) V(part_multiply)(V(part) x, V(part) y) { return x * y; }
INLINE V(part) V(part_divide)(V(part) x, V(part) y) { return x / y; }
INLINE V(part) V(part_sqrt)(V(part) x) { return sqrt(x); }
INLINE V(part) V(part_abs)(V(part) x) { return fabs(x); }
INLINE V(part) V(part_multiply_add)(V(part) x, V(part) y, V(part) sum) {
#if FMA
  return fma(x, y, sum);
#else
  return x * y + sum;
#endif
}

// Comparisons with NaN are false.
INLINE V(mask) V(part_is_zero)(V(part) x) { return x == 0; }
INLINE V(mask) V(part_is_finite)(V(part) x) { return fabs(x) < INFINITY; }
INLINE V(mask) V(part_less)(V(part) x, V(part) y) { return x < y; }
INLINE V(part) V(part_choose)(V(mask) first, V(part) x, V(part) y) { return first ? x : y; }

// The power of two that takes |x| into [1, 2), as far as a normal number can.
INLINE V(part) V(part_unit_scale)(V(part) x) {
#if LANES == 1
  typedef REAL_BITS bits;
#define AS(type) JOIN(as_, type)
#else
  typedef V(mask) bits;
#define AS(type) JOIN(as_, JOIN(type, LANES))
#endif
  const REAL_BITS exponent_mask = JOIN(as_, REAL_BITS)((REAL)INFINITY);
  const REAL_BITS exponent_step = exponent_mask & -exponent_mask;
  const bits negated = exponent_mask - exponent_step - (AS(REAL_BITS)(x) & exponent_mask);
  return AS(REAL)(max(negated, (bits)exponent_step));
#undef AS
}

INLINE V(part) V(part_load)(const __global stored* address) {
#if PRECISION == 16 && LANES == 1
  return vload_half(0, address);
#elif PRECISION == 16
  return JOIN(vload_half, LANES)(0, address);
#elif LANES == 1
  return *address;
#else
  return JOIN(vload, LANES)(0, address);
#endif
}

INLINE void V(part_store)(__global stored* address, V(part) x) {
#if PRECISION == 16 && LANES == 1
  vstore_half(x, 0, address);
#elif PRECISION == 16
  JOIN(vstore_half, LANES)(x, 0, address);
#elif LANES == 1
  *address = x;
#else
  JOIN(vstore, LANES)(x, 0, address);
#endif
}

#if LANES > 1
// Alternate lanes of `low` followed by `high`, and the way back.
INLINE V(part) V(part_even)(V(part) low, V(part) high) { return (V(part))(low.even, high.even); }
INLINE V(part) V(part_odd)(V(part) low, V(part) high) { return (V(part))(low.odd, high.odd); }
INLINE V(part) V(part_zip)(V(part) even, V(part) odd, bool high) {
  V(part) zipped = even;
  zipped.even = high ? even.hi : even.lo;
  zipped.odd = high ? odd.hi : odd.lo;
  return zipped;
}
#endif
