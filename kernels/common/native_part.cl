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
  return V(real_multiply_add)(x, y, sum);
}

// Comparisons with NaN are false.
INLINE V(mask) V(part_is_zero)(V(part) x) { return x == 0; }
INLINE V(mask) V(part_is_finite)(V(part) x) { return fabs(x) < INFINITY; }
INLINE V(mask) V(part_less)(V(part) x, V(part) y) { return x < y; }
INLINE V(part) V(part_choose)(V(mask) first, V(part) x, V(part) y) { return first ? x : y; }

// The power of two that takes |x| into [1, 2), as far as a normal number can.
INLINE V(part) V(part_unit_scale)(V(part) x) {
  typedef VECTOR(REAL_BITS) bits;
  const REAL_BITS exponent_mask = JOIN(as_, REAL_BITS)((REAL)INFINITY);
  const REAL_BITS exponent_step = exponent_mask & -exponent_mask;
  const bits negated = exponent_mask - exponent_step - (AS(REAL_BITS)(x) & exponent_mask);
  return AS(REAL)(max(negated, (bits)exponent_step));
}

INLINE V(part) V(part_from_raw)(V(raw) x) { return x; }
INLINE V(raw) V(part_to_raw)(V(part) x) { return x; }
