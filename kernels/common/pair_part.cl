// A part that is a plain pair of floats, in memory too. It has float's range, no infinities and no
// division: it serves the products that emulated/split.cl prepares. Included by arithmetic.cl.

typedef V(pair) V(part);

INLINE V(part) V(part_of)(V(real) x) { return V(pair_of)(x, 0); }

INLINE V(part) V(part_add)(V(part) x, V(part) y) { return V(pair_add)(x, y); }
INLINE V(part) V(part_negate)(V(part) x) { return V(pair_negate)(x); }
INLINE V(part) V(part_multiply)(V(part) x, V(part) y) { return V(pair_multiply)(x, y); }
INLINE V(part) V(part_abs)(V(part) x) { return V(pair_abs)(x); }
INLINE V(part) V(part_multiply_add)(V(part) x, V(part) y, V(part) sum) {
  return V(pair_multiply_add)(x, y, sum);
}

INLINE V(mask) V(part_is_zero)(V(part) x) { return x.high == 0; }
INLINE V(part) V(part_choose)(V(mask) first, V(part) x, V(part) y) {
  return V(pair_choose)(first, x, y);
}

INLINE V(part) V(part_from_raw)(V(raw) bits) { return V(pair_from_bits)(bits); }
INLINE V(raw) V(part_to_raw)(V(part) x) { return V(pair_to_bits)(x); }
