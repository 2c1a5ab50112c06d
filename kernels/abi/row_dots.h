// What the host and the kernels of row_dots/ agree on.
#pragma once

#include "abi/abi.h"

ABI_BEGIN

// The sums that cpu.cl keeps while it passes down columns, in vectors.
enum { ROW_DOTS_VECTORS = 512 };

// The sweep is over `dots`. On a GPU, `lanes` work-items share each row instead.
#define ROW_DOTS_PARAMETERS INPUT(a), INPUT(b), OUTPUT(dots), Sweep sweep, int lanes
SIGNATURE(row_dots, ROW_DOTS_PARAMETERS);

ABI_END
