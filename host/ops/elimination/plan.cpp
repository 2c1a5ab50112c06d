#include "host/ops/elimination/plan.hpp"

#include <algorithm>

namespace cltile::plan {
namespace {

const EliminationPlanner& elimination_planner(const Target& target) {
  return *target.pick(&cpu_elimination, &gpu_elimination);
}

Target for_gpu_kernels(Target target) {
  target.family = target.pick(Kernels::local, target.family);
  return target;
}

std::vector<KernelSpec> elimination_kernels(const Target& target, Type type, bool solves,
                                            bool definite = false) {
  if (is_storage_only(type)) return {};
  return elimination_planner(target).kernels(target, type, solves, definite);
}

}  // namespace

EliminationPlan plan_elimination(const Target& target, const EliminationProblem& problem) {
  constexpr double turns_per_row = 32;  // in all of a kernel's loops, for a well-conditioned matrix
  target.require_loops("elimination", problem.n, turns_per_row);
  if (problem.over_gemm) return gpu_elimination.plan(for_gpu_kernels(target), problem);
  return elimination_planner(target).plan(target, problem);
}

abi::StateLayout state_layout_of(const Target& target, Type type, Count n, Goal goal) {
  const Count part_bytes = target.element_bytes(real_type(type));
  return abi::state_layout(round_up(n, std::max<Count>(target.vector_width(type), 4)), part_bytes,
                           target.element_bytes(type) / part_bytes, goal == Goal::goal_factors);
}

// An odd number of cache lines keeps a row from falling into a few sets of a cache.
Shape factors_shape(const Target& target, Type type, Count n, Count batch) {
  const Count unit = elimination_planner(target).row_unit(target, type);
  const Count rows = round_up(n, unit);
  const Count line = std::max(64 / static_cast<Count>(size_of(type)), unit);
  const Count ld = rows < 4 * line ? rows : (divide_up(rows, line) | 1) * line;
  return Shape::column_major(ld, n, batch).block(0, 0, rows, n);
}

Count factors_bytes(const Target& target, Type type, Count n) {
  return factors_shape(target, type, n, 1).batch_step * static_cast<Count>(size_of(type)) +
         state_layout_of(target, type, n, Goal::goal_factors).step;
}

KernelSpec elimination_kernel(const Target& target, Type type, std::string_view file,
                              std::string_view name, Count width, Count group_size) {
  return KernelSpec(file, name, target, type, width, group_size)
      .with({{"DENORMALS", target.keeps_denormals(type)}, {"LOOP_LIMIT", target.loop_limit > 0}});
}

std::vector<KernelSpec> invert_kernels(const Target& target, Type type) {
  return elimination_kernels(target, type, false);
}

std::vector<KernelSpec> solve_kernels(const Target& target, Type type) {
  return elimination_kernels(target, type, true);
}

std::vector<KernelSpec> definite_kernels(const Target& target, Type type) {
  return elimination_kernels(target, type, true, true);
}

}  // namespace cltile::plan
