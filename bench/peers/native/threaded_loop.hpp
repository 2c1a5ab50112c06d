#pragma once

#include "bench/peers/native/library.hpp"

namespace cltile::benchmark {

/// Shares out the batch among OpenMP's threads, which stay awake from one call to the next.
template <class T, class Work>
NativeLoop threaded_loop(const NativeJob& job, Work work) {
  return [job, work](const void* a, const void* b, void* c) {
    const std::ptrdiff_t a_step = job.m * job.k, b_step = job.k * job.n, c_step = job.m * job.n;
#pragma omp parallel for schedule(static)
    for (std::ptrdiff_t item = 0; item < job.batch; ++item) {
      work(static_cast<const T*>(a) + item * a_step, static_cast<const T*>(b) + item * b_step,
           static_cast<T*>(c) + item * c_step);
    }
  };
}

}  // namespace cltile::benchmark
