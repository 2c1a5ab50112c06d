// An application that carries its programs, and never compiles one.
#define CL_TARGET_OPENCL_VERSION 120
#include <cltile/cltile.hpp>
#include <iostream>
#include <span>
#include <vector>

#include "programs.h"

int main() try {
  const cltile::Context context(
      {.bundle = std::as_bytes(std::span(programs, programs_size)), .no_compile = true});
  const cltile::Matrix<float> x(context, 2, 1), a(context, 2, 2);
  x.upload(std::vector<float>{2, 3});
  a.upload(std::vector<float>{1, 0, 0, 1});
  cltile::rank1_update(context, 1, x, x, a);

  std::cout << "updated:";
  for (const float element : a.download()) std::cout << ' ' << element;
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
