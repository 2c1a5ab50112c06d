// The device's limits, as contenders. Timed in turn with cltile, they meet the same noise.
#pragma once

#include "bench/harness/problem.hpp"
#include "bench/harness/result.hpp"

namespace cltile::benchmark {

/// As many flops as the problem, in independent multiply-adds.
Peer fma_limit_peer();

/// As many bytes as a problem that is bound by memory, by scaling a buffer in place.
Peer bandwidth_limit_peer();

/// A launch and nothing else, beside tiny problems.
Peer empty_kernel_peer();

Limits measure_limits(const Context& context);

}  // namespace cltile::benchmark
