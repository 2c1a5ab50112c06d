// Stored real numbers as plain bits, which move unchanged on any device.
#pragma once

#include "abi/copy.h"
#include "common/storage.cl"
#include "common/sweep.cl"

typedef STORAGE(PRECISION, BITS) bits;
#define PARTS (1 + COMPLEX)
