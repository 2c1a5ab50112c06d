// Stored real numbers as plain bits, which move unchanged on any device.
#pragma once

#include "abi/copy.h"
#include "common/sweep.cl"

typedef ushort bits16;
typedef uint bits32;
typedef ulong bits64;

typedef JOIN(bits, PRECISION) bits;
#define PARTS (1 + COMPLEX)
