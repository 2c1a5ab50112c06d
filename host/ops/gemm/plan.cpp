#include "host/ops/gemm/plan.hpp"

namespace cltile::plan {
namespace {

KernelSpec sum_parts_kernel(const Target& target, Type type) {
  return {"gemm/sum_parts.cl", "sum_parts", target, type, 1, sweep_group_size(target)};
}

}  // namespace

GemmCut gemm_cut(Count tile_rows, Count tile_cols, Count tile_items, Count parts,
                 Count part_depth) {
  GemmCut cut{};
  cut.tile_rows = static_cast<int>(tile_rows);
  cut.tile_cols = static_cast<int>(tile_cols);
  cut.tile_items = static_cast<int>(tile_items);
  cut.parts = static_cast<int>(parts);
  cut.part_depth = static_cast<int>(part_depth);
  return cut;
}

GemmPlan plan_gemm(const Target& target, const GemmProblem& problem) {
  GemmPlan plan = gemm_planner(target).plan(target, problem);
  plan.cut.computed = plan.transposes ? transposed(problem.computed) : problem.computed;
  if (const Count parts = plan.cut.parts; parts > 1) {
    const Shape c = plan.transposes ? problem.c.transposed() : problem.c;
    plan.sum_parts = plan_sum_parts(target, problem.type, c, parts);
    plan.sums_bytes = problem.c.element_count() * parts * target.element_bytes(problem.type);
  }
  return plan;
}

// Every kernel adds the terms of (i, j) and of (j, i) in one order. So where x·y has the very bits
// of y·x, the whole product is exactly symmetric too.
bool mirrors(const Target& target, Type type, Count n, Count k) {
  return target.planes(type) > 1 || gemm_planner(target).mirror_pays(n, k);
}

SweepPlan plan_sum_parts(const Target& target, Type type, const Shape& c, Count parts) {
  return plan_sweep(target, sum_parts_kernel(target, type), c, {.work_per_element = parts + 1});
}

std::vector<KernelSpec> scaling_kernels(const Target& target, Type type) {
  return {sum_parts_kernel(target, type)};
}

std::vector<KernelSpec> gemm_kernels(const Target& target, Type type) {
  auto kernels = gemm_planner(target).kernels(target, type);
  kernels.push_back(sum_parts_kernel(target, type));
  return kernels;
}

}  // namespace cltile::plan
