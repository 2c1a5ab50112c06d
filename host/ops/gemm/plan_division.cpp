#include "host/ops/gemm/plan_division.hpp"

#include <algorithm>
#include <numeric>

namespace cltile::plan {
namespace {

// A core is woken for a few microseconds of work. Moving an element costs about 8 multiply-adds.
Count cores_worth_waking(const Target& target, const GemmProblem& problem) {
  constexpr double work_per_core = 1e6;
  const auto elements = [](const Shape& shape) { return double{1} * shape.rows * shape.cols; };
  const double moved = (elements(problem.a) + elements(problem.b) + elements(problem.c)) *
                       static_cast<double>(problem.batch());
  const Count weight = target.element_bytes(problem.type) * target.planes(problem.type);
  const double work = (problem.multiply_adds() + 8 * moved) * static_cast<double>(weight);
  return static_cast<Count>(
      std::clamp(work / work_per_core, 1.0, static_cast<double>(target.compute_units())));
}

Count largest_prime_factor(Count number) {
  for (Count factor = 2; factor * factor <= number; ++factor) {
    while (number % factor == 0 && number > factor) number /= factor;
  }
  return number;
}

constexpr Count split_sums_limit = gemm_scratch_limit / 4;

// A deep batch is shared out in this many runs per core, so that a late core takes fewer.
constexpr Count runs_per_core = 8;

}  // namespace

Division::Division(const Target& target, const GemmProblem& problem, TaskSides unit, bool folds)
    : problem_(problem),
      unit_(unit),
      folds_(folds),
      cores_(cores_worth_waking(target, problem)),
      element_bytes_(target.element_bytes(problem.type)),
      most_parts_(
          std::max<Count>(split_sums_limit / element_bytes_ / problem.c.element_count(), 1)) {
  if (problem.batch() >= runs_per_core * cores_) return;
  for (Count pieces = cores_ / std::gcd(cores_, problem.batch()); pieces > 1;) {
    const Count factor = largest_prime_factor(pieces);
    cut_longest_side(factor);
    pieces /= factor;
  }
}

TaskSides Division::sides() const {
  const Count bands = folds_ && across_ > 1 ? 2 * across_ : across_;
  return {round_up(divide_up(problem_.m(), down_), unit_.rows),
          std::min(round_up(divide_up(problem_.n(), bands), unit_.cols), problem_.n()),
          std::min(round_up(divide_up(problem_.k(), parts_), unit_.depth), problem_.k())};
}

// Rounded up: PoCL's first thread takes half of the tasks at once, so one more would delay it.
Count Division::items() const {
  const Count products = problem_.batch() * parts(), runs = runs_per_core * cores_;
  return products < runs_per_core * runs ? 1 : divide_up(products, runs);
}

Count Division::tasks() const {
  const TaskSides task = sides();
  return divide_up(problem_.m(), task.rows) *
         divide_up(problem_.n(), task.cols * (folds_ ? 2 : 1)) *
         divide_up(problem_.batch() * parts(), items());
}

Count Division::sums_bytes() const {
  return parts() > 1 ? parts() * problem_.c.element_count() * element_bytes_ : 0;
}

GemmCut Division::cut() const {
  const TaskSides task = sides();
  return gemm_cut(task.rows, task.cols, items(), parts(), task.depth);
}

bool Division::halve_tile() { return cut_tile(2); }

void Division::limit_depth(Count depth) {
  parts_ = std::min(round_up(divide_up(problem_.k(), depth), parts_), most_parts_);
}

bool Division::cut_tile(Count factor) {
  const TaskSides task = sides();
  const bool can_cut_rows = task.rows > unit_.rows;
  const bool can_cut_cols = task.cols > unit_.cols;
  if (!can_cut_rows && !can_cut_cols) return false;
  // With a short k, the time goes into writing C, which is quickest in whole columns.
  const Count bias = problem_.k() <= 64 ? 16 : 1;
  // The rows of a triangle's band are even only once it is narrow.
  const bool is_tall =
      folds_ ? across_ > 1 && task.rows > 4 * bias * task.cols : task.rows > bias * task.cols;
  (can_cut_rows && (is_tall || !can_cut_cols) ? down_ : across_) *= factor;
  return true;
}

// Cutting C makes several cores read the same operand. Cutting k does not, but costs a launch.
void Division::cut_longest_side(Count factor) {
  const TaskSides task = sides();
  const bool is_deep = task.depth >= 8 * std::max<Count>({task.rows, task.cols, 64 * factor});
  if (is_deep && parts_ * factor <= most_parts_) {
    parts_ *= factor;
  } else {
    cut_tile(factor);
  }
}

}  // namespace cltile::plan
