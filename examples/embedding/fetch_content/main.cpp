// A program with no OpenCL code of its own multiplies two matrices on the best device.
#define CL_TARGET_OPENCL_VERSION 120
#include <cltile/cltile.hpp>
#include <iostream>

int main() try {
  const cltile::Context context;
  const cltile::Matrix<float> a(context, 2, 3), b(context, 3, 2), c(context, 2, 2);
  a.upload({1, 2, 3, 4, 5, 6});
  b.upload({7, 8, 9, 10, 11, 12});
  cltile::gemm(context, 1, a, b, 0, c);

  std::cout << "product:";
  for (const float element : c.download()) std::cout << ' ' << element;
  std::cout << '\n';
} catch (const cltile::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
