// One run on one device, from its settings to its results.
#pragma once

#include <chrono>

#include "bench/harness/result.hpp"
#include "bench/harness/settings.hpp"
#include "bench/harness/timing.hpp"

namespace cltile::benchmark {

class Runner {
 public:
  /// Refuses bad settings before any work is done. Starts with cltile and the limits as peers.
  explicit Runner(Settings settings);

  const Context& context() const { return context_; }
  const std::vector<Case>& cases() const { return cases_; }
  Run& run() { return run_; }

  void add_peers(const std::vector<Peer>& peers);
  /// Whether a case may still start. If not, it counts as skipped.
  bool admits_case();
  /// Adds the case's result to the run.
  const Result& measure(const Case& job);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Settings settings_;
  Context context_;
  std::vector<Case> cases_;
  Effort effort_;
  std::vector<Peer> peers_;
  Run run_;
};

}  // namespace cltile::benchmark
