// LIBXSMM, which generates a product's code for its very shape when the loop is made.
#include <libxsmm.h>

#include "bench/peers/native/threaded_loop.hpp"

namespace cltile::benchmark {
namespace {

template <class T>
NativeLoop generated_products(const NativeJob& job) {
  const auto m = static_cast<int>(job.m), n = static_cast<int>(job.n), k = static_cast<int>(job.k);
  const int flags = job.transposes_b ? LIBXSMM_GEMM_FLAG_TRANS_B : LIBXSMM_GEMM_FLAG_NONE;
  const libxsmm_mmfunction<T> product(flags, m, n, k, m, job.transposes_b ? n : k, m, T{1}, T{0});
  return product ? threaded_loop<T>(job, product) : NativeLoop();
}

NativeLoop libxsmm_loop(const NativeJob& job) {
  if (job.inverts) return {};
  return job.is_double ? generated_products<double>(job) : generated_products<float>(job);
}

}  // namespace

void cltile_open_native_library(NativeLibrary* result) {
  libxsmm_init();
  *result = {std::string(LIBXSMM_VERSION ", generating code for ") + libxsmm_get_target_arch(),
             libxsmm_loop, spread_threads};
}

}  // namespace cltile::benchmark
