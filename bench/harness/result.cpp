#include "bench/harness/result.hpp"

#include <algorithm>

#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

std::optional<double> Result::seconds(Peers peers) const {
  std::optional<double> best;
  for (const Timing& timing : timings) {
    if (!timing.seconds || std::ranges::find(peers, timing.peer) == peers.end()) continue;
    if (!best || timing.seconds < best) best = timing.seconds;
  }
  return best;
}

std::optional<double> Result::gflops(std::string_view peer) const {
  const auto time = seconds({peer});
  return time ? std::optional(job.flops() / *time / 1e9) : std::nullopt;
}

std::optional<double> Result::spread() const {
  const auto ours = std::ranges::find(timings, names::cltile, &Timing::peer);
  return ours == timings.end() ? std::nullopt : ours->spread;
}

std::optional<double> Result::speedup(Peers peers) const {
  const auto ours = seconds({names::cltile}), theirs = seconds(peers);
  return ours && theirs ? std::optional(*theirs / *ours) : std::nullopt;
}

std::optional<double> Result::share_of_limit() const {
  return speedup({names::fma_limit, names::bandwidth_limit});
}

bool Result::cltile_failed() const {
  return std::ranges::any_of(timings, [](const Timing& timing) {
    return timing.peer.starts_with(names::cltile) && !timing.seconds;
  });
}

std::vector<Case> Run::cases() const {
  std::vector<Case> jobs(results.size());
  std::ranges::transform(results, jobs.begin(), &Result::job);
  return jobs;
}

bool Run::cltile_failed() const { return std::ranges::any_of(results, &Result::cltile_failed); }

}  // namespace cltile::benchmark
