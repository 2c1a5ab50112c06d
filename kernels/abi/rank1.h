// What the host and the kernels of rank1/ agree on.
#pragma once

#include "abi/abi.h"

ABI_BEGIN

// The columns of A that stream from memory side by side.
enum { RANK1_STREAMS = 4 };

ENUM(Region){whole, upper, lower};

// The part of A that is updated.
typedef struct {
  Region region;
  int real_diagonal;
} Rank1Part;

#define RANK1_PARAMETERS \
  INPUT(x), INPUT(y), OUTPUT(a), COEFFICIENT(alpha), Rank1Part updated, Sweep sweep
SIGNATURE(rank1, RANK1_PARAMETERS);

ABI_END
