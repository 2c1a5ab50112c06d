// What the host and add/add.cl agree on.
#pragma once

#include "abi/coverage.h"

ABI_BEGIN

#define ADD_PARAMETERS                                                                     \
  INPUT(a), INPUT(b), OUTPUT(c), COEFFICIENT(alpha), COEFFICIENT(beta), Coverage coverage, \
      Sweep sweep
SIGNATURE(add, ADD_PARAMETERS);

ABI_END
