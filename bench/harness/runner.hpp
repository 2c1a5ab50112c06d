// One run on one device, from its settings to its results.
#pragma once

#include "bench/harness/load.hpp"
#include "bench/harness/result.hpp"
#include "bench/harness/settings.hpp"
#include "bench/harness/timing.hpp"

namespace cltile::benchmark {

class Runner {
 public:
  /// Refuses bad settings before any work is done. Starts with cltile and the limits as peers.
  /// `command` is the command line to record.
  Runner(const Settings& settings, const std::string& command);

  const Context& context() const { return context_; }
  const std::vector<Case>& cases() const { return cases_; }
  Run& run() { return run_; }

  void add_peers(const std::vector<Peer>& peers);
  Result measure(const Case& job);
  /// After the last case: settles the limits and the warnings.
  void finish();

 private:
  Context context_;
  std::vector<Case> cases_;
  Effort effort_;
  std::vector<Peer> peers_;
  Run run_;
  LoadMeter load_;
};

}  // namespace cltile::benchmark
