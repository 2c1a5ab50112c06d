#include "host/ops/rank1/plan.hpp"

#include <algorithm>

namespace cltile::plan {
namespace {

// Eight halves become eight floats in each of several columns, which spills on Xe-LP.
Count gpu_update_width(const Target& target, Type type) {
  return std::min<Count>(sweep_width(target, type), 4);
}

KernelSpec gpu_update_kernel(const Target& target, Type type) {
  const Count width = gpu_update_width(target, type);
  return {"rank1/update.cl", "rank1_update", target, type, width, sweep_group_size(target)};
}

SweepPlan plan_gpu_rank1(const Target& target, Type type, const Shape& a) {
  return plan_sweep(target, gpu_update_kernel(target, type), a,
                    {.width = gpu_update_width(target, type)});
}

std::vector<KernelSpec> gpu_rank1_kernels(const Target& target, Type type) {
  return {gpu_update_kernel(target, type)};
}

}  // namespace

const Rank1Planner gpu_rank1_planner{plan_gpu_rank1, gpu_rank1_kernels};

}  // namespace cltile::plan
