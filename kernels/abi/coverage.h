// The part of its output that an operation writes.
#pragma once

#include "abi/abi.h"

ABI_BEGIN

// A triangle includes the diagonal, and only a square matrix has one.
ENUM(Region){whole, upper, lower};

typedef struct {
  Region region;
  int real_diagonal;  // for a triangle: its imaginary parts are ignored, and set to zero
} Coverage;

ABI_END
