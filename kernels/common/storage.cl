// How real numbers lie in a buffer: a block for each NumberFormat of <cltile/types.hpp>, named by
// its `precision`. raw.cl loads and stores whole vectors.
//
//   TYPE, BITS   the number, and an unsigned integer of its size
//   FRACTION     its bits after the point
//   COMPUTED     the float or double that holds it for arithmetic
//   LOAD, STORE  between the address of its BITS and a float or double
#pragma once
#include "common/macros.cl"

#define STORAGE(precision, property) JOIN(JOIN(STORAGE_, precision), _##property)

#define STORAGE_16_TYPE half
#define STORAGE_16_BITS ushort
#define STORAGE_16_FRACTION 10
#define STORAGE_16_COMPUTED float
#define STORAGE_16_LOAD(address) vload_half(0, (const __global half*)(address))
#define STORAGE_16_STORE(address, x) vstore_half(x, 0, (__global half*)(address))

#define STORAGE_32_TYPE float
#define STORAGE_32_BITS uint
#define STORAGE_32_FRACTION 23
#define STORAGE_32_COMPUTED float
#define STORAGE_32_LOAD(address) as_float(*(address))
#define STORAGE_32_STORE(address, x) (*(address) = as_uint((float)(x)))

#define STORAGE_64_TYPE double
#define STORAGE_64_BITS ulong
#define STORAGE_64_FRACTION 52
#define STORAGE_64_COMPUTED double
#define STORAGE_64_LOAD(address) as_double(*(address))
#define STORAGE_64_STORE(address, x) (*(address) = as_ulong((double)(x)))

// Whether PRECISION is only stored, and widened for arithmetic.
#ifdef WIDE
#define IS_WIDENED 1
#else
#define IS_WIDENED (PRECISION != 32 && PRECISION != 64)
#endif
