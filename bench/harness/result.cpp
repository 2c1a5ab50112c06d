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

bool Run::cltile_failed() const { return std::ranges::any_of(results, &Result::cltile_failed); }

void Run::settle_fma_limits() {
  const auto limit_of = [&](const Result& result) -> std::optional<double>& {
    return real_type(result.job.type) == Type::float64 ? limits.double_gflops : limits.float_gflops;
  };
  for (const Result& result : results) {
    limit_of(result) = std::max(limit_of(result), result.gflops(names::fma_limit));
  }
  for (Result& result : results) {
    for (Timing& timing : result.timings) {
      if (timing.peer != names::fma_limit || !timing.seconds) continue;
      timing.seconds = result.job.flops() / limit_of(result).value_or(0) / 1e9;
    }
  }
}

}  // namespace cltile::benchmark
