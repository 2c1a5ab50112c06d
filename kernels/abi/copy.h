// What the host and the kernels of copy/ agree on.
#pragma once

#include "abi/abi.h"

ABI_BEGIN

#define COPY_PARAMETERS INPUT_OF(from_bits, from), OUTPUT_OF(bits, to), Sweep sweep
SIGNATURE(copy, COPY_PARAMETERS);

// An element as it is stored, with each part in the low bits.
typedef struct {
  u64 re, im;
} ElementBits;

typedef struct {
  ElementBits diagonal, elsewhere;
} FillValues;

#define FILL_PARAMETERS OUTPUT_OF(bits, a), FillValues values, Sweep sweep
SIGNATURE(fill, FILL_PARAMETERS);

ABI_END
