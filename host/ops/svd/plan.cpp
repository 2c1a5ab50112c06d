#include "host/ops/svd/plan.hpp"

#include <algorithm>

#include "host/ops/elimination/plan_invert.hpp"

namespace cltile::plan {
namespace {

constexpr Count columns_together = 4;  // at most: TOGETHER in svd/bidiagonalise.cl

Count bisection_chains(const Target& target, Type type) {
  return target.is_cpu() && !target.emulates(type) ? 4 : 1;
}

KernelSpec bidiagonalise_kernel(const Target& target, Type type) {
  return invert_kernel(target, type, "svd/bidiagonalise.cl", "bidiagonalise", 128);
}

KernelSpec bisect_kernel(const Target& target, Type type) {
  return invert_kernel(target, type, "svd/bisect.cl", "bisect", 32)
      .with({{"CHAINS", bisection_chains(target, type)}});
}

// Whether one team finishes this much sooner than two launches for each column would.
bool suits_one_team(const Target& target, const SingularValuesProblem& problem, Count done) {
  const Count elements = (problem.m - done) * (problem.n - done);
  if (!target.is_cpu()) return target.loop_limit == 0 && elements <= 64 * 64;
  return problem.batch >= target.compute_units() ||
         elements * target.element_bytes(problem.type) <= 3 * mebibyte / 2;
}

// Bisection has 61 rounds over n. A pass visits its rows twice for each of its columns, and a
// reflection once for each team. The margins cover the shorter loops.
void require_loops(const Target& target, const SingularValuesProblem& problem,
                   const Launch& passes) {
  target.require_loops("singular_values", problem.n, 66);
  const Count visits = std::max(2 * divide_up(problem.n, passes.groups), passes.groups + 8);
  target.require_loops(
      "singular_values", problem.m,
      1.1 * static_cast<double>(visits) / static_cast<double>(passes.kernel.group_size()));
}

}  // namespace

SingularValuesPlan plan_singular_values(const Target& target,
                                        const SingularValuesProblem& problem) {
  constexpr Count long_vectors = 3;
  constexpr Count note_vectors = 6;
  const Count width = target.vector_width(problem.type);
  const Count teams_wanted =
      target.is_cpu() ? target.compute_units() : std::min<Count>(4 * target.compute_units(), 64);
  const Count teams = suits_one_team(target, problem, 0)
                          ? 1
                          : std::min(teams_wanted, divide_up(problem.n, columns_together));
  Count steps = 0;
  while (steps < problem.n && !suits_one_team(target, problem, steps)) ++steps;
  const KernelSpec bisect = bisect_kernel(target, problem.type);

  SingularValuesPlan plan{
      // An odd number of vectors keeps neighbouring columns apart in the cache.
      .work_rows = (divide_up(problem.m, width) | 1) * width,
      .work_cols = problem.n + columns_together - 1 + long_vectors + teams,
      .note_rows = problem.n + columns_together - 1,
      .note_cols = note_vectors,
      .bidiagonalise = {bidiagonalise_kernel(target, problem.type), teams},
      .first_serial_phase = steps == 0 ? 0 : SingularValuesPlan::first_reflect_phase + 2 * steps,
      .last_phase = SingularValuesPlan::first_reflect_phase + 2 * (problem.n - 1),
      .bisect = {bisect, divide_up(problem.n, bisect.group_size() * width *
                                                  bisection_chains(target, problem.type))}};
  if (!target.is_cpu())
    plan.bisect.groups_at_once = std::max<Count>(target.compute_units() * 8192 / problem.n, 1);
  require_loops(target, problem, plan.bidiagonalise);
  const Count item_bytes = (plan.work_rows * plan.work_cols + plan.note_rows * plan.note_cols) *
                           static_cast<Count>(size_of(problem.type));
  // A GPU's chunks are small, so that no launch is long.
  const Count goal = target.is_cpu() ? 64 * mebibyte : target.compute_units() * 256 * kibibyte;
  plan.items = std::clamp<Count>(goal / item_bytes, 1, problem.batch);
  return plan;
}

std::vector<KernelSpec> singular_values_kernels(const Target& target, Type type) {
  if (type == Type::float16) return {};
  return {bidiagonalise_kernel(target, type), bisect_kernel(target, type)};
}

}  // namespace cltile::plan
