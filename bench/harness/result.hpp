// What a run found.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bench/harness/case.hpp"

namespace cltile::benchmark {

struct Timing {
  std::string peer;
  /// The best call. There is none after a wrong answer or an error, which `failure` then gives.
  std::optional<double> seconds{};
  std::size_t calls = 0;
  std::string failure{};
  /// How much longer the median call took than the best, as a fraction. One call has none.
  std::optional<double> spread{};
};

struct Result {
  Case job;
  double bytes_moved = 0;
  std::size_t scratch_bytes = 0;
  std::vector<Timing> timings{};
  /// Whether the FMA kernel ran well below its best beside this case.
  bool was_slowed = false;
  /// What making the data and timing took. Each contender's first call, which compiles, is left
  /// out.
  double counted_seconds = 0;

  using Peers = std::initializer_list<std::string_view>;
  /// Of the fastest of these peers.
  std::optional<double> seconds(Peers peers) const;
  std::optional<double> gflops(std::string_view peer) const;
  /// cltile's.
  std::optional<double> spread() const;
  /// How many times faster cltile is than the fastest of these peers.
  std::optional<double> speedup(Peers peers) const;
  /// cltile's speed over that of the limit that bounds its operation.
  std::optional<double> share_of_limit() const;
  bool cltile_failed() const;
};

struct Limits {
  std::optional<double> float_gflops{};
  std::optional<double> double_gflops{};
  /// Read plus written, on a buffer too large for the caches.
  std::optional<double> gigabytes_per_second{};
  /// Of the matrix engine, where there is one.
  std::optional<double> half_gflops{};
};

/// Labels and text, much of it from the driver.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// How a run stands against one of the project's speed targets.
struct Score {
  std::string job;
  std::string target;
  std::size_t cases = 0;
  double mean = 0;
  double worst = 0;
  std::string worst_case{};
  bool met = false;

  std::string_view outcome() const { return cases == 0 ? "not run" : met ? "met" : "MISSED"; }
};

struct Run {
  std::string device;
  Facts facts{};
  Limits limits{};
  std::vector<Result> results{};
  /// The cases that the time limit left out.
  std::size_t skipped = 0;
  std::vector<Score> scores{};
  /// Sentences that say why the figures may be off.
  std::vector<std::string> warnings{};

  std::vector<Case> cases() const;
  bool cltile_failed() const;
};

}  // namespace cltile::benchmark
