// Holding a run against speed targets.
#pragma once

#include <functional>

#include "bench/harness/result.hpp"

namespace cltile::benchmark {

/// A number for one case, or nothing where the run lacks what it compares with.
using Figure = std::function<std::optional<double>(const Result& result, const Run& run)>;

struct Goal {
  /// The least for the geometric mean, and for every case.
  std::optional<double> mean{};
  std::optional<double> each{};
  /// Instead, the most for every case. Such a figure is a cost, and its mean is arithmetic.
  std::optional<double> ceiling{};
};

struct SpeedTarget {
  std::string job;
  std::function<bool(const Case& job)> covers;
  /// What the figure is, to follow the goal's number: "× OpenBLAS".
  std::string unit;
  Figure figure;
  Goal goal;
};

/// A covered case that cltile failed misses the target.
Score score_of(const SpeedTarget& target, const Run& run);

/// The project's targets for CPU devices, and those for NVIDIA's data-centre GPUs.
std::vector<SpeedTarget> cpu_targets();
std::vector<SpeedTarget> nvidia_targets();

}  // namespace cltile::benchmark
