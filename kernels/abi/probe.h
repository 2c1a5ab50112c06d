// What the host and probe/arithmetic.cl agree on.
#pragma once

#include "abi/abi.h"

ABI_BEGIN

// The columns of the table: three operands, then x / y, fma(x, y, z) and x * y + z.
enum { PROBE_X, PROBE_Y, PROBE_Z, PROBE_QUOTIENT, PROBE_FUSED, PROBE_PLAIN, PROBE_COLUMNS };

#define PROBE_PARAMETERS OUTPUT_OF(number, table)
SIGNATURE(probe_arithmetic, PROBE_PARAMETERS);

ABI_END
