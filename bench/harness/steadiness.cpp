#include "bench/harness/steadiness.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

constexpr int most_retakes = 3;
constexpr double slowed_share = 0.75;  // of the best FMA rate
constexpr double busy_load = 0.25;
constexpr double noisy_spread = 0.25;
constexpr double shortest_judged_seconds = 5e-4;
constexpr double limit_margin = 1.1;  // what two measurements of one rate may differ by

bool is_double(Type type) { return real_type(type) == Type::float64; }

std::optional<double>& fma_limit_for(Limits& limits, Type type) {
  if (type == Type::float16 && limits.half_gflops) return limits.half_gflops;
  return is_double(type) ? limits.double_gflops : limits.float_gflops;
}

void keep_best(Limits& best, const Limits& found) {
  for (const auto rate : {&Limits::float_gflops, &Limits::double_gflops, &Limits::half_gflops,
                          &Limits::gigabytes_per_second}) {
    best.*rate = std::max(best.*rate, found.*rate);
  }
}

// Empty if there is none. Only a plain product surely does all the flops that it is credited with,
// and half may run on a matrix engine.
std::string contradiction_in(Run& run) {
  const Limits& limits = run.limits;
  if (limits.float_gflops && limits.double_gflops > *limits.float_gflops * limit_margin) {
    return "the FMA limit for float is below that for double";
  }
  for (const Result& result : run.results) {
    const Case& job = result.job;
    if (job.operation != &gemm_operation || !job.is_plain() || job.type == Type::float16) continue;
    const std::optional<double> limit = fma_limit_for(run.limits, job.type);
    if (limit && result.gflops(names::cltile) > *limit * limit_margin) {
      return job.name() + " ran faster than the FMA limit";
    }
  }
  return {};
}

void take_limits(Run& run, const std::function<Limits()>& measure) {
  for (int retakes = 0;; ++retakes) {
    const Limits latest = measure();
    keep_best(run.limits, latest);
    const std::string contradiction = contradiction_in(run);
    const double share = latest.float_gflops.value_or(1) / run.limits.float_gflops.value_or(1);
    if (contradiction.empty() && share >= slowed_share) return;
    if (retakes < most_retakes) continue;
    if (!contradiction.empty()) {
      run.warnings.push_back(fmt::format(
          "The limits were retaken {} times and still cannot be right: {}. Ignore the shares of "
          "them, and run again on an idle machine.",
          retakes, contradiction));
    }
    if (share < slowed_share) {
      run.warnings.push_back(fmt::format(
          "The device was throttled or busy: its FMA rate ended at {:.0f} % of its best, after {} "
          "retakes. Let it cool, plug it in and close other programs.",
          100 * share, retakes));
    }
    return;
  }
}

void hold_against_best_rate(Run& run) {
  for (Result& result : run.results) {
    const auto limit = fma_limit_for(run.limits, result.job.type);
    const auto beside = result.gflops(names::fma_limit);
    if (!limit || !beside) continue;
    result.was_slowed = *beside < slowed_share * *limit;
    std::ranges::find(result.timings, names::fma_limit, &Timing::peer)->seconds =
        result.job.flops() / *limit / 1e9;
  }
  if (const auto slowed = std::ranges::count_if(run.results, &Result::was_slowed); slowed > 0) {
    run.warnings.push_back(fmt::format(
        "The device was throttled or busy during {} of {} cases: the FMA kernel beside them ran "
        "below {:.0f} % of its best. Their times are marked with *.",
        slowed, run.results.size(), 100 * slowed_share));
  }
}

// A steady load slows the limits and the cases alike, so their times alone need not show it.
void warn_of_load(Run& run, double others_load) {
  if (others_load <= busy_load) return;
  run.warnings.push_back(fmt::format(
      "The machine was busy: other programs took {:.0f} % of its processors' time, so the rates "
      "and the limits may all be too low. Close them and run again.",
      100 * others_load));
}

// A short call varies with the waking of threads, even on an idle machine, so it is no evidence.
void warn_of_noise(Run& run) {
  std::size_t judged = 0, noisy = 0;
  for (const Result& result : run.results) {
    if (result.seconds({names::cltile}) < shortest_judged_seconds) continue;
    ++judged;
    if (result.spread() > noisy_spread) ++noisy;
  }
  if (3 * noisy <= judged) return;
  run.warnings.push_back(fmt::format(
      "The run was noisy: in {} of its {} longer cases the median call took over {:.0f} % "
      "longer than the best. Close other programs and run again.",
      noisy, judged, 100 * noisy_spread));
}

}  // namespace

void settle_run(Run& run, double others_load, const std::function<Limits()>& measure_limits) {
  warn_of_load(run, others_load);
  for (const Result& result : run.results) {
    std::optional<double>& limit = fma_limit_for(run.limits, result.job.type);
    limit = std::max(limit, result.gflops(names::fma_limit));
  }
  take_limits(run, measure_limits);
  hold_against_best_rate(run);
  warn_of_noise(run);
}

}  // namespace cltile::benchmark
