// What the host and add/add.cl agree on.
#pragma once

#include "abi/coverage.h"

ABI_BEGIN

// With `streams`, C has long columns without gaps, and is written past a CPU's caches.
#define ADD_PARAMETERS                                                                     \
  INPUT(a), INPUT(b), OUTPUT(c), COEFFICIENT(alpha), COEFFICIENT(beta), Coverage coverage, \
      int streams, Sweep sweep
SIGNATURE(add, ADD_PARAMETERS);

ABI_END
