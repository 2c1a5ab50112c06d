#pragma once

#include <chrono>
#include <ctime>
#include <thread>

namespace cltile::benchmark {

/// A host library's threads spin for a while after a call, and would slow the next contender.
inline void wait_until_idle() {
  constexpr auto nap = std::chrono::milliseconds(4);
  for (int naps = 0; naps < 100; ++naps) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(nap);
    if (std::clock() - before < CLOCKS_PER_SEC / 5000) return;
  }
}

}  // namespace cltile::benchmark
