// Tries the device's own arithmetic on operands from the host, which checks the results.
// A work-item owns one row of the table.
//
//   PRECISION  16, 32 or 64: the format to try, which the device must support

#include "abi/probe.h"
#include "common/shape.cl"

#if PRECISION == 16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half number;
#elif PRECISION == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double number;
#else
typedef float number;
#endif

KERNEL probe_arithmetic(PROBE_PARAMETERS) {
  __global number* row = table_buffer + position(table_shape, 0, (int)get_global_id(0), 0);
  const number x = row[PROBE_X], y = row[PROBE_Y], z = row[PROBE_Z];
  row[PROBE_QUOTIENT] = x / y;
  row[PROBE_FUSED] = fma(x, y, z);
  row[PROBE_PLAIN] = x * y + z;
}
