// Tries the device's own arithmetic on operands from the host, which judges the results.
// A work-item owns one row: x, y and z, followed by three results.
//
//   PRECISION  16, 32 or 64: the format to try, which the device must support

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

KERNEL probe_arithmetic(__global number* table, Shape shape) {
  __global number* row = table + position(shape, 0, (int)get_global_id(0), 0);
  const number x = row[0], y = row[1], z = row[2];
  row[3] = x / y;
  row[4] = fma(x, y, z);
  row[5] = x * y + z;
}
