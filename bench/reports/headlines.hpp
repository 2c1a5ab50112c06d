// The few figures that a page opens with.
#pragma once

#include <span>

#include "bench/harness/result.hpp"

namespace cltile::benchmark {

struct Headline {
  std::string subject, figure, detail;
};

/// Those that the run has the cases for: the best products, the largest inverse and rank-1 update,
/// and the mean ratio to each other library.
std::vector<Headline> headlines(const Run& run);

/// The geometric mean and the range of some speed ratios. There must be at least one.
Headline ratio_headline(std::string subject, std::span<const double> ratios);

}  // namespace cltile::benchmark
