#include "host/ops/elimination/plan_solve.hpp"

namespace cltile::plan {
namespace {

KernelSpec solve_columns_kernel(const Target& target, Type type) {
  return invert_kernel(target, type, "solve/columns.cl", "solve_columns", 32);
}

}  // namespace

SolvePlan plan_solve(const Target& target, InvertProblem problem) {
  // The CPU's own steps take one matrix at a time, which a batch of small ones cannot afford.
  problem.over_gemm = problem.over_gemm || (problem.batch > 1 && problem.n < 256);
  const KernelSpec kernel = solve_columns_kernel(target, problem.type);
  return {plan_large_invert(target, problem),
          {kernel, divide_up(problem.extra_columns, kernel.group_size())}};
}

std::vector<KernelSpec> solve_kernels(const Target& target, Type type) {
  if (type == Type::float16) return {};
  std::vector kernels = elimination_kernels(target, type, true);
  kernels.push_back(solve_columns_kernel(target, type));
  return kernels;
}

}  // namespace cltile::plan
