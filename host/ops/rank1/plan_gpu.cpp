#include "host/ops/rank1/plan.hpp"

namespace cltile::plan {
namespace {

KernelSpec gpu_update_kernel(const Target& target, Type type) {
  const Count width = sweep_width(target, type);
  return {"rank1/update.cl", "rank1_update", target, type, width, sweep_group_size(target)};
}

SweepPlan plan_gpu_rank1(const Target& target, Type type, const Shape& a) {
  return plan_sweep(target, gpu_update_kernel(target, type), a,
                    {.width = sweep_width(target, type)});
}

std::vector<KernelSpec> gpu_rank1_kernels(const Target& target, Type type) {
  return {gpu_update_kernel(target, type)};
}

}  // namespace

const Rank1Planner gpu_rank1_planner{plan_gpu_rank1, gpu_rank1_kernels};

}  // namespace cltile::plan
