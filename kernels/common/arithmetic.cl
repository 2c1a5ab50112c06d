// Arithmetic on LANES elements at once, with each name wrapped in V(). See element.cl.

#if LANES == 1
typedef REAL V(real);
typedef int V(mask);
#else
typedef JOIN(REAL, LANES) V(real);
typedef JOIN(REAL_BITS, LANES) V(mask);
#endif

#include "common/native_part.cl"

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
INLINE V(element) V(reciprocal)(V(element) x) { return V(part_divide)(V(part_of)(1), x); }
INLINE V(part) V(magnitude)(V(element) x) { return V(part_abs)(x); }
INLINE V(part) V(modulus)(V(element) x) { return V(part_abs)(x); }
INLINE V(element) V(load)(const __global stored* address) { return V(part_load)(address); }
INLINE void V(store)(__global stored* address, V(element) x) { V(part_store)(address, x); }

#endif

#define RE V(real_part)
#define IM V(imaginary_part)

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
