#include "bench/harness/schedule.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <tuple>

namespace cltile::benchmark {
namespace {

using Indices = std::vector<std::size_t>;

int priority_in_series(std::size_t place, std::size_t count, bool is_main) {
  const bool is_middle = place == (count - 1) / 2, is_end = place == 0 || place == count - 1;
  if (is_main && (is_middle || is_end)) return 0;
  if (is_middle) return 1;
  return is_end ? 2 : 3;
}

Indices spanning_indices(const std::vector<Case>& cases) {
  std::map<std::tuple<const Operation*, Type, std::string>, Indices> series;
  for (std::size_t index = 0; const Case& job : cases) {
    series[{job.operation, job.type, job.kind}].push_back(index++);
  }
  std::vector<int> priorities(cases.size());
  for (auto& entry : series) {
    Indices& members = entry.second;
    std::ranges::stable_sort(members, {}, [&](std::size_t index) { return cases[index].flops(); });
    const Case& first = cases[members[0]];
    const bool is_main = first.type == cases[0].type && first.is_plain();
    for (std::size_t place = 0; place < members.size(); ++place) {
      priorities[members[place]] = priority_in_series(place, members.size(), is_main);
    }
  }
  Indices order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return priorities[index]; });
  return order;
}

// Scales up the cheapest flop that each operation has had, for one call of each contender.
class Forecast {
 public:
  void learn(const Result& result) {
    double seconds = 0;
    for (const Timing& timing : result.timings) seconds += timing.seconds.value_or(0);
    if (seconds == 0) return;
    const double cost = seconds / result.job.flops();
    double& known = seconds_per_flop_.try_emplace(result.job.operation, cost).first->second;
    known = std::min(known, cost);
  }

  double seconds_for(const Case& job) const {
    const auto known = seconds_per_flop_.find(job.operation);
    return known == seconds_per_flop_.end() ? 0 : known->second * job.flops();
  }

 private:
  std::map<const Operation*, double> seconds_per_flop_;
};

}  // namespace

std::vector<Result> measure_within(const std::vector<Case>& cases, double time_limit,
                                   const std::function<Result(const Case&)>& measure) {
  double left = time_limit > 0 ? time_limit : std::numeric_limits<double>::infinity();
  Forecast forecast;
  std::map<std::size_t, Result> measured;
  const auto take = [&](std::size_t index) {
    if (left <= 0) return;
    const Result& result = measured.emplace(index, measure(cases[index])).first->second;
    left -= result.counted_seconds;
    forecast.learn(result);
  };
  Indices postponed;
  for (const std::size_t index : spanning_indices(cases)) {
    if (forecast.seconds_for(cases[index]) > left / 2) {
      postponed.push_back(index);
    } else {
      take(index);
    }
  }
  std::ranges::stable_sort(postponed, {},
                           [&](std::size_t index) { return forecast.seconds_for(cases[index]); });
  std::ranges::for_each(postponed, take);

  std::vector<Result> results;
  results.reserve(measured.size());
  for (auto& entry : measured) results.push_back(std::move(entry.second));
  return results;
}

}  // namespace cltile::benchmark
