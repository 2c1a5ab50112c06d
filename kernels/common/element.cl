// The element type and its arithmetic, for one element and for a vector of WIDTH elements.
//
//   PRECISION  the format of a stored real number, from storage.cl. Half computes in float.
//   COMPLEX    1 for complex elements.
//   EMULATED   1 to compute stored doubles in floats; 2 where buffers hold plain pairs of floats.
//   WIDE       if defined, stored floats compute in double.
//   FMA        1 where the device has a fused multiply-add.
//   WIDTH      the elements in a vector: 1, 2, 4, 8 or 16.
//
// Types, from the machine upward. Each has a vector form, and each function too, ending in _v.
//   raw        a real number as a buffer holds it: bits, where it is emulated
//   real       the float or double that the hardware computes with
//   part       a real number of the element's precision
//   element    one part, or two for a complex number
// A vector of elements is PLANES vectors of reals, so complex arithmetic needs no shuffles.
#pragma once

#include "common/storage.cl"

#if (PRECISION == 64 && !EMULATED) || defined(WIDE)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define REAL_BITS long
#define TRUE_FMA 1  // fp64 requires it
#else
#define REAL float
#define REAL_BITS int
#define TRUE_FMA FMA
#endif

// A part as it lies in a buffer, and the two parts of an alpha or beta as the host passes them.
#if EMULATED
#define RAW ulong
#else
#define RAW REAL
#endif
#if EMULATED
typedef RAW stored;
#else
typedef STORAGE(PRECISION, TYPE) stored;
#endif
typedef JOIN(RAW, 2) coefficient;

#define PLAIN_PAIRS 2

#define PARTS (1 + COMPLEX)
#define PLANES ((int)(sizeof(element) / sizeof(real)))

#define V(name) name
#define LANES 1
#include "common/arithmetic.cl"
#undef V
#undef LANES

#define V(name) name##_v
#define LANES WIDTH
#include "common/arithmetic.cl"
#undef V
#undef LANES

#include "common/lanes.cl"

INLINE element from_coefficient(coefficient value) {
  return from_parts(part_from_raw(value.x), part_from_raw(value.y));
}
