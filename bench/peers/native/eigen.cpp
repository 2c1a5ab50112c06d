// Eigen. It is compiled for each order in FIXED_ORDERS, and multiplies other shapes at run-time
// sizes.
#define EIGEN_DONT_PARALLELIZE  // the loop over the batch has the threads
#include <Eigen/LU>

#include "bench/peers/native/threaded_loop.hpp"

namespace cltile::benchmark {
namespace {

template <class T, int order>
NativeLoop loop_of_order(const NativeJob& job) {
  using Input = Eigen::Map<const Eigen::Matrix<T, order, order>>;
  using Output = Eigen::Map<Eigen::Matrix<T, order, order>>;
  if (job.inverts) {
    return threaded_loop<T>(
        job, [](const T* a, const T*, T* x) { Output{x} = Input{a}.partialPivLu().inverse(); });
  }
  return threaded_loop<T>(
      job, [](const T* a, const T* b, T* c) { Output{c}.noalias() = Input{a} * Input{b}; });
}

template <class T>
NativeLoop products_of_any_shape(const NativeJob& job) {
  using Matrix = Eigen::MatrixX<T>;
  return threaded_loop<T>(job, [job](const T* a, const T* b, T* c) {
    Matrix::Map(c, job.m, job.n).noalias() =
        Matrix::Map(a, job.m, job.k) * Matrix::Map(b, job.k, job.n);
  });
}

template <class T, int... orders>
NativeLoop loop_in(const NativeJob& job) {
  NativeLoop loop;
  if (job.m == job.n && job.m == job.k) {
    ((loop = job.m == orders ? loop_of_order<T, orders>(job) : loop), ...);
  }
  return loop || job.inverts ? loop : products_of_any_shape<T>(job);
}

NativeLoop eigen_loop(const NativeJob& job) {
  if (job.transposes_b) return {};
  return job.is_double ? loop_in<double, FIXED_ORDERS>(job) : loop_in<float, FIXED_ORDERS>(job);
}

}  // namespace

void cltile_open_native_library(NativeLibrary* result) {
  *result = {std::to_string(EIGEN_WORLD_VERSION) + "." + std::to_string(EIGEN_MAJOR_VERSION) +
                 ", with " + Eigen::SimdInstructionSetsInUse(),
             eigen_loop, spread_threads};
}

}  // namespace cltile::benchmark
