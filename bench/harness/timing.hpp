// Fair timing: check each answer, which also warms up, then take turns and keep the best call.
#pragma once

#include <span>

#include "bench/harness/problem.hpp"
#include "bench/harness/result.hpp"

namespace cltile::benchmark {

struct Effort {
  std::size_t rounds = 3;
  /// A turn repeats its call for this long.
  double turn_seconds = 0.02;
  /// A contender that has had this long, and is far behind, gets no more turns.
  double patience_seconds = 0.2;
};

/// The largest relative error of a right answer.
double tolerance(Type type);

double seconds_of(const std::function<void()>& work);

/// Makes the problem and times the peers that take it on, in their order. An error becomes the
/// failure of a timing.
Result measure(const Context& context, const Case& job, std::span<const Peer> peers,
               const Effort& effort);

}  // namespace cltile::benchmark
