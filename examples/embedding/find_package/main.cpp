// An application that has its own OpenCL-CLHPP queue and buffers inverts XᵀX.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <cltile/cltile.hpp>
#include <iostream>
#include <vector>

int main() try {
  const cl::Device device(cltile::find_device().id, true);
  const cl::Context opencl(device);
  const cl::CommandQueue queue(opencl, device);
  std::vector<float> samples{1, 0, 1, 1, 0, 1, 1, 0};
  const cl::Buffer buffer(queue, samples.begin(), samples.end(), true);

  const cltile::Context context(queue);
  const cltile::MatrixView<float> x(buffer, cltile::row_major, 4, 2);
  const cltile::Matrix<float> gram(context, 2, 2);
  cltile::gemm(context, 1, x.transposed(), x, 0, gram);
  const cltile::Report report = cltile::invert(context, gram, gram);

  std::cout.precision(4);
  std::cout << "inverse:";
  for (const float element : gram.download()) std::cout << ' ' << element;
  std::cout << "\ncondition: " << 1 / report.rcond << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
