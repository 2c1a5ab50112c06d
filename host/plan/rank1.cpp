#include "host/plan/rank1.hpp"

namespace cltile::plan {
namespace {

KernelSpec rank1_kernel(const Target& target, Type type) {
  return {"rank1/update.cl",         "rank1_update",          target, type,
          target.vector_width(type), sweep_group_size(target)};
}

}  // namespace

SweepPlan plan_rank1(const Target& target, Type type, const Shape& a) {
  return plan_sweep(target, rank1_kernel(target, type), a, {.width = target.vector_width(type)});
}

std::vector<KernelSpec> rank1_kernels(const Target& target, Type type) {
  return {rank1_kernel(target, type)};
}

}  // namespace cltile::plan
