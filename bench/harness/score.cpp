#include "bench/harness/score.hpp"

#include <fmt/format.h>

#include <cmath>

namespace cltile::benchmark {
namespace {

std::string goal_text(const Goal& goal) {
  std::vector<std::string> parts;
  if (goal.mean) parts.push_back(fmt::format("mean ≥ {:.3g}", *goal.mean));
  if (goal.each) parts.push_back(fmt::format("each ≥ {:.3g}", *goal.each));
  if (goal.ceiling) parts.push_back(fmt::format("each ≤ {:.3g}", *goal.ceiling));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Score score_of(const SpeedTarget& target, const Run& run) {
  const Goal& goal = target.goal;
  const bool is_cost = goal.ceiling.has_value();
  Score score{target.job, goal_text(goal) + target.unit};
  double sum = 0;
  for (const Result& result : run.results) {
    if (!target.covers(result.job)) continue;
    if (result.cltile_failed()) {
      return {score.job, score.target, 1, 0, 0, result.job.name() + " failed", false};
    }
    const std::optional<double> figure = target.figure(result, run);
    if (!figure) continue;
    sum += is_cost ? *figure : std::log(*figure);
    if (++score.cases == 1 || (is_cost ? *figure > score.worst : *figure < score.worst)) {
      score.worst = *figure;
      score.worst_case = result.job.name();
    }
  }
  if (score.cases == 0) return score;
  const double average = sum / static_cast<double>(score.cases);
  score.mean = is_cost ? average : std::exp(average);
  score.met = is_cost ? score.worst <= *goal.ceiling
                      : score.mean >= goal.mean.value_or(0) && score.worst >= goal.each.value_or(0);
  return score;
}

}  // namespace cltile::benchmark
