// Arithmetic on LANES elements at once, with each name wrapped in V(). See element.cl.

#if LANES == 1
#define VECTOR(type) type
typedef int V(mask);
#else
#define VECTOR(type) JOIN(type, LANES)
typedef VECTOR(REAL_BITS) V(mask);
#endif
#define AS(type) JOIN(as_, VECTOR(type))
#define CONVERT(type) JOIN(convert_, VECTOR(type))

typedef VECTOR(REAL) V(real);

INLINE V(real) V(real_multiply_add)(V(real) x, V(real) y, V(real) sum) {
#if FMA
  return fma(x, y, sum);
#else
  return x * y + sum;
#endif
}

#include "common/exact.cl"
#include "common/raw.cl"

#if !EMULATED
#include "common/native_part.cl"
#else
#include "common/pair.cl"
#if EMULATED == PLAIN_PAIRS
#include "common/pair_part.cl"
#else
#include "common/emulated_part.cl"
#endif
#endif

INLINE void V(part_store)(__global stored* address, V(part) x) {
  V(raw_store)(address, V(part_to_raw)(x));
}

#if COMPLEX
#include "common/complex.cl"
#else

typedef V(part) V(element);

INLINE V(element) V(from_parts)(V(part) re, V(part) im) { return re; }
INLINE V(part) V(real_part)(V(element) x) { return x; }
INLINE V(part) V(imaginary_part)(V(element) x) { return V(part_of)(0); }
INLINE V(element) V(multiply_add)(V(element) x, V(element) y, V(element) sum) {
  return V(part_multiply_add)(x, y, sum);
}
INLINE V(element) V(multiply)(V(element) x, V(element) y) { return V(part_multiply)(x, y); }
#if EMULATED != PLAIN_PAIRS
INLINE V(element) V(reciprocal)(V(element) x) { return V(part_divide)(V(part_of)(1), x); }
#endif
INLINE V(part) V(magnitude)(V(element) x) { return V(part_abs)(x); }
INLINE V(part) V(modulus)(V(element) x) { return V(part_abs)(x); }

#endif

#define RE V(real_part)
#define IM V(imaginary_part)

INLINE V(element) V(load)(const __global stored* address) {
  const V(raw_element) x = V(raw_element_load)(address);
  return V(from_parts)(V(part_from_raw)(x.re), V(part_from_raw)(x.im));
}
INLINE void V(store)(__global stored* address, V(element) x) {
  V(raw_element_store)(address, V(part_to_raw)(RE(x)), V(part_to_raw)(IM(x)));
}

INLINE V(element) V(from_part)(V(part) re) { return V(from_parts)(re, V(part_of)(0)); }
INLINE V(element) V(zero)(void) { return V(from_part)(V(part_of)(0)); }
INLINE V(element) V(one)(void) { return V(from_part)(V(part_of)(1)); }

INLINE V(element) V(add)(V(element) x, V(element) y) {
  return V(from_parts)(V(part_add)(RE(x), RE(y)), V(part_add)(IM(x), IM(y)));
}
INLINE V(element) V(negate)(V(element) x) {
  return V(from_parts)(V(part_negate)(RE(x)), V(part_negate)(IM(x)));
}
INLINE V(element) V(subtract)(V(element) x, V(element) y) { return V(add)(x, V(negate)(y)); }
INLINE V(element) V(scale)(V(element) x, V(part) factor) {
  return V(from_parts)(V(part_multiply)(RE(x), factor), V(part_multiply)(IM(x), factor));
}
INLINE V(element) V(conjugate_if)(int conjugate, V(element) x) {
  return COMPLEX && conjugate ? V(from_parts)(RE(x), V(part_negate)(IM(x))) : x;
}
INLINE V(element) V(choose)(V(mask) first, V(element) x, V(element) y) {
  return V(from_parts)(V(part_choose)(first, RE(x), RE(y)), V(part_choose)(first, IM(x), IM(y)));
}
INLINE V(mask) V(is_zero)(V(element) x) { return V(part_is_zero)(V(magnitude)(x)); }

#undef RE
#undef IM
#undef VECTOR
#undef AS
#undef CONVERT
#undef PAIR
#undef PICK
