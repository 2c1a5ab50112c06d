// The order in which `cltile bench` times its cases, so that a short run is still a useful one.
#pragma once

#include <functional>

#include "bench/harness/result.hpp"

namespace cltile::benchmark {

/// Measures cases until their `counted_seconds` reach the limit, unless that is zero.
///
/// First come a small, a middling and a large square of each operation in the first type; then one
/// case of every other type and kind; then their extremes; and then the rest. A case that is likely
/// to take over half of the time left waits until the end. The results are in the order of `cases`.
std::vector<Result> measure_within(const std::vector<Case>& cases, double time_limit,
                                   const std::function<Result(const Case&)>& measure);

}  // namespace cltile::benchmark
