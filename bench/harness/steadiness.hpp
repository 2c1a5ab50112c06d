// Whether a run's figures can be trusted: other programs and heat both slow a device down.
#pragma once

#include <functional>

#include "bench/harness/result.hpp"

namespace cltile::benchmark {

/// Ends a run. It measures the limits, again if they cannot be right or have fallen, and keeps the
/// best of each. It holds every case against the best FMA rate, so that a moment in which that
/// kernel was slowed flatters none of them. What is still in doubt becomes the run's warnings.
/// `others_load` is the share of the processors' time that other programs took meanwhile.
void settle_run(Run& run, double others_load, const std::function<Limits()>& measure_limits);

}  // namespace cltile::benchmark
