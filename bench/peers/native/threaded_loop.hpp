#pragma once

#include <sched.h>

#include <atomic>

#include "bench/peers/native/library.hpp"

namespace cltile::benchmark {

/// Moves each of OpenMP's threads to a core of its own, and then frees it again. Linux often wakes
/// two on one core, where each call would take milliseconds, as one spins while the other waits.
inline void spread_threads() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::atomic<int> next = 0;
#pragma omp parallel
  {
    int core = 0;
    do core = next++;
    while (core < CPU_SETSIZE && !CPU_ISSET(core, &allowed));
    cpu_set_t own{};
    CPU_SET(core, &own);
    sched_setaffinity(0, sizeof own, &own);
#pragma omp barrier
    sched_setaffinity(0, sizeof allowed, &allowed);
  }
}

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
