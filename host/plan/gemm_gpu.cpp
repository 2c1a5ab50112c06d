#include "host/plan/gemm_gpu.hpp"

namespace cltile::plan {
namespace {

KernelSpec small_kernel(const Target& target, Type type) {
  return {"gemm/small.cl", "gemm_small", target, type, 1, sweep_group_size(target)};
}

}  // namespace

GemmPlan plan_gpu_gemm(const Target& target, const GemmProblem& problem) {
  const auto [launch, sweep] = plan_sweep(target, small_kernel(target, problem.type), problem.c,
                                          {.work_per_element = problem.k()});
  return {.product = launch, .cut = {sweep.rows, sweep.cols, sweep.items, 1, problem.a.cols}};
}

std::vector<KernelSpec> gpu_gemm_kernels(const Target& target, Type type) {
  return {small_kernel(target, type)};
}

}  // namespace cltile::plan
