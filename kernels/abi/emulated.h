// What the host and the kernels of emulated/ agree on.
#pragma once

#include "abi/gemm.h"

ABI_BEGIN

// The scratch memory for the range of one row: see emulated/rows.cl.
enum { ROW_RANGE_BYTES = 8 };

#define SPLIT_ROWS_PARAMETERS INPUT(a), OUTPUT(pairs), SCRATCH(ranges), Sweep sweep
SIGNATURE(split_rows, SPLIT_ROWS_PARAMETERS);

#define JOIN_SUMS_PARAMETERS                                                               \
  INPUT(a), INPUT(b), OUTPUT(c), COEFFICIENT(alpha), COEFFICIENT(beta), GemmPart computed, \
      INPUT(sums), SCRATCH(a_ranges), SCRATCH(b_ranges), Sweep sweep
SIGNATURE(join_sums, JOIN_SUMS_PARAMETERS);

ABI_END
