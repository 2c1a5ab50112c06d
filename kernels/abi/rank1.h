// What the host and the kernels of rank1/ agree on.
#pragma once

#include "abi/coverage.h"

ABI_BEGIN

// The columns of A that stream from memory side by side.
enum { RANK1_STREAMS = 4 };

#define RANK1_PARAMETERS \
  INPUT(x), INPUT(y), OUTPUT(a), COEFFICIENT(alpha), Coverage updated, Sweep sweep
SIGNATURE(rank1, RANK1_PARAMETERS);

ABI_END
