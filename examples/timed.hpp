// The stopwatch of the larger examples.
#pragma once

#include <algorithm>
#include <chrono>
#include <cltile/context.hpp>
#include <iostream>
#include <string_view>

/// Runs a job several times and prints its best time, because the first run also builds kernels.
template <class Job>
void timed(const cltile::Context& context, std::string_view name, const Job& job) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  Milliseconds best = Milliseconds::max();
  for (int run = 0; run < 4; ++run) {
    const auto start = std::chrono::steady_clock::now();
    job();
    context.finish();
    best = std::min<Milliseconds>(best, std::chrono::steady_clock::now() - start);
  }
  std::cout << name << ": " << best.count() << " ms\n";
}
