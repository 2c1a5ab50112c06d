#include "host/ops/svd/plan.hpp"

#include <algorithm>

#include "host/plan/gpu_pace.hpp"

namespace cltile::plan {
namespace {

constexpr Count wide_svd_group = 256;
constexpr Count narrow_svd_group = 32;  // for deep batches of small matrices

const SvdPlanner& svd_planner(const Target& target) {
  return *target.pick(&cpu_svd_planner, &gpu_svd_planner);
}

Count ceil_power_of_two(Count count) { return floor_power_of_two(2 * count - 1); }

Count columns_together(const Target& target, Type type) {
  return SVD_COLUMNS_TOGETHER(target.element_bytes(type), target.vector_width(type));
}

Count bisection_chains(const Target& target, Type type) {
  return target.emulates(type) ? 1 : svd_planner(target).chains;
}

KernelSpec svd_kernel(const Target& target, Type type, std::string_view file, std::string_view name,
                      Count group) {
  return KernelSpec(file, name, target, type, target.vector_width(type),
                    target.group_size(svd_planner(target).has_teams ? group : 1))
      .with({{"DENORMALS", target.keeps_denormals(type)}});
}

KernelSpec bidiagonalise_kernel(const Target& target, Type type, Count group) {
  return svd_kernel(target, type, "svd/bidiagonalise.cl", "bidiagonalise", group);
}

KernelSpec bisect_kernel(const Target& target, Type type) {
  return svd_kernel(target, type, "svd/bisect.cl", "bisect", 64)
      .with({{"CHAINS", bisection_chains(target, type)}});
}

// A block is at least four times as high as wide, so that QR pays.
Count block_count(const Target& target, const SingularValuesProblem& problem) {
  const SvdPlanner& planner = svd_planner(target);
  const Count rows = planner.block_rows(problem.n * target.element_bytes(problem.type));
  return planner.balanced_blocks(target, divide_up(problem.m, std::max(rows, 8 * problem.n)));
}

class ReductionPlanner {
 public:
  /// Only the first reduction scales the matrix.
  ReductionPlanner(const Target& target, const SingularValuesProblem& problem, Count group_size,
                   Count first_phase)
      : target_(target),
        type_(problem.type),
        n_(problem.n),
        blocks_(block_count(target, problem)),
        height_(round_up(divide_up(problem.m, blocks_), target.vector_width(type_))),
        batch_(problem.batch * blocks_),
        group_size_(group_size),
        together_(columns_together(target, type_)),
        first_phase_(first_phase) {}

  Reduction plan() && {
    const Count last_phase = abi::SVD_REFLECT + 2 * (n_ - 1);
    Teams teams = suits_one_group(0) ? teams_in_one_group(0) : teams_in_many_groups(0);
    Count next = abi::SVD_FIND_LARGEST;
    const auto launch_through = [&](Count last, Count groups) {
      add_step(std::max(next, first_phase_), std::min(last, last_phase), groups, teams);
      next = last + 1;
    };
    // Every work-group of a matrix must know its largest element before any can scale it.
    if (blocks_ * teams.groups > 1) launch_through(abi::SVD_FIND_LARGEST, teams.groups);
    if (teams.groups > 1) launch_through(abi::SVD_SCALE, teams.groups);
    for (Count k = 0; k < n_ && !suits_one_group(k); ++k) {
      if (k == 0) launch_through(abi::SVD_REFLECT, 1);
      teams = teams_in_many_groups(k);
      launch_through(abi::SVD_PASS + 2 * k, teams.groups);
      launch_through(abi::SVD_REFLECT + 2 * (k + 1), 1);
    }
    const Count first_alone = step_of(next);
    if (next <= last_phase) teams = teams_in_one_group(first_alone);
    while (next <= last_phase) {
      const Count steps = planner_.steps_at_once(target_, type_, bytes_left(first_alone));
      launch_through(next + 2 * steps - 1, 1);
    }

    const Count width = target_.vector_width(type_);
    // An odd number of vectors keeps neighbouring columns apart in the cache.
    return {.work_rows = ((blocks_ * height_ / width) | 1) * width,
            .work_cols = n_ + together_ - 1 + abi::SVD_W_SHARES + (blocks_ > 1 ? 0 : shares_),
            .blocks = {static_cast<int>(blocks_), static_cast<int>(height_), static_cast<int>(n_)},
            .steps = std::move(steps_)};
  }

 private:
  struct Teams {
    Count groups, size;
  };

  static Count step_of(Count phase) { return std::max<Count>(phase - abi::SVD_REFLECT, 0) / 2; }
  Count column_groups(Count k) const { return divide_up(n_ - k, together_); }

  Count bytes_left(Count k) const {
    return (height_ - k) * (n_ - k) * target_.element_bytes(type_);
  }

  bool suits_one_group(Count k) const {
    return planner_.suits_one_group(target_, type_, bytes_left(k), batch_ * group_size_);
  }

  // A narrower team would not read whole cache lines.
  Count team_size(Count wanted) const {
    return std::min(std::max<Count>(wanted, group_size_ > narrow_svd_group ? 16 : 8), group_size_);
  }

  Teams teams_in_one_group(Count k) const {
    return {1, team_size(std::min(group_size_ / ceil_power_of_two(column_groups(k)),
                                  ceil_power_of_two(height_ - k)))};
  }

  // On a GPU a member takes about four rows, which repays its part in the sums.
  Teams teams_in_many_groups(Count k) const {
    const Count size = team_size(ceil_power_of_two(divide_up(height_ - k, 4)));
    const Count most = planner_.most_teams(target_, blocks_);
    return {divide_up(std::min(most, column_groups(k)), group_size_ / size), size};
  }

  void add_step(Count first, Count last, Count groups, Teams teams) {
    if (first > last) return;
    const Count count = teams.groups * (group_size_ / teams.size);
    shares_ = std::max(shares_, std::min(count, column_groups(0)));
    const Count passes = (last - first) / 2 + 1;
    const Count k = step_of(first);
    const Count visits =
        (height_ - k) * divide_up(column_groups(k), teams.groups) * together_ * passes;
    steps_.push_back({{.first = static_cast<int>(first),
                       .last = static_cast<int>(last),
                       .groups = static_cast<int>(groups),
                       .teams = static_cast<int>(count),
                       .team_size = static_cast<int>(teams.size)},
                      planner_.groups_at_once(target_, type_, group_size_, visits)});
  }

  const Target& target_;
  const SvdPlanner& planner_ = svd_planner(target_);
  Type type_;
  Count n_, blocks_, height_, batch_, group_size_, together_, first_phase_;
  Count shares_ = 0;
  std::vector<Reduction::Step> steps_;
};

// Members of a team try several bounds at once, where the device would otherwise be idle.
void plan_bisection(const Target& target, const SingularValuesProblem& problem,
                    SingularValuesPlan& plan) {
  constexpr Count most_rounds = 66;  // with a margin for the shorter loops
  target.require_loops("singular_values", problem.n, most_rounds);
  const KernelSpec kernel = bisect_kernel(target, problem.type);
  const Count teams = divide_up(
      problem.n, target.vector_width(problem.type) * bisection_chains(target, problem.type));
  const Count team_size = floor_power_of_two(std::clamp<Count>(
      busy_work_items(target) / (teams * plan.items), 1, std::min<Count>(kernel.group_size(), 16)));
  const Count visits = kernel.group_size() * problem.n * most_rounds / 4;
  plan.bisect = {
      kernel, divide_up(teams * team_size, kernel.group_size()),
      svd_planner(target).groups_at_once(target, problem.type, kernel.group_size(), visits)};
  plan.bisection = {static_cast<int>(teams * team_size), static_cast<int>(team_size)};
}

}  // namespace

SingularValuesPlan plan_singular_values(const Target& target,
                                        const SingularValuesProblem& problem) {
  const bool is_deep_and_small = problem.m * problem.n <= 32 * 32 &&
                                 problem.batch * wide_svd_group >= 2 * busy_work_items(target);
  const KernelSpec kernel = bidiagonalise_kernel(
      target, problem.type, is_deep_and_small ? narrow_svd_group : wide_svd_group);
  SingularValuesPlan plan;
  SingularValuesProblem rest = problem;
  Count elements = 0;
  do {
    const Count first_phase = plan.reductions.empty() ? abi::SVD_FIND_LARGEST : abi::SVD_REFLECT;
    const Reduction& added = plan.reductions.emplace_back(
        ReductionPlanner(target, rest, kernel.group_size(), first_phase).plan());
    elements += added.work_rows * added.work_cols;
    rest.m = added.blocks.count * problem.n;
  } while (rest.m > problem.n);

  const Reduction& first = plan.reductions.front();
  plan.bidiagonalise = {kernel, Count{first.blocks.count} * first.steps.front().phases.groups};
  plan.vector_rows = problem.n + columns_together(target, problem.type) - 1;
  plan.vector_cols = Count{first.blocks.count} * abi::SVD_VECTORS;
  elements += plan.vector_rows * plan.vector_cols;
  const Count item_bytes = elements * static_cast<Count>(size_of(problem.type));
  const Count goal = svd_planner(target).scratch_goal(target);
  plan.items = std::clamp<Count>(goal / item_bytes, 1, problem.batch);
  plan_bisection(target, problem, plan);
  return plan;
}

std::vector<KernelSpec> singular_values_kernels(const Target& target, Type type) {
  if (is_storage_only(type)) return {};
  return {bidiagonalise_kernel(target, type, wide_svd_group),
          bidiagonalise_kernel(target, type, narrow_svd_group), bisect_kernel(target, type)};
}

}  // namespace cltile::plan
