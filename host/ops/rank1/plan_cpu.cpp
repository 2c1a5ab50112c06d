#include "host/ops/rank1/plan.hpp"

namespace cltile::plan {
namespace {

KernelSpec cpu_update_kernel(const Target& target, Type type) {
  return {"rank1/update.cl", "rank1_update", target, type, target.vector_width(type), 1};
}

KernelSpec flat_kernel(const Target& target, Type type) {
  return KernelSpec("rank1/flat.cl", "rank1_flat", target, type, target.vector_width(type), 1)
      .with({{"MOST_ROWS", most_flat_rows}});
}

// Many short columns with no gaps. A triangle is square, so it never has that many.
bool suits_flat(const Shape& a) {
  return a.row_step == 1 && a.col_step == a.rows && a.rows <= most_flat_rows &&
         a.cols >= 4 * most_flat_rows;
}

SweepPlan plan_cpu_rank1(const Target& target, Type type, const Shape& a) {
  const Count width = target.vector_width(type);
  if (suits_flat(a)) {
    return plan_sweep(target, flat_kernel(target, type), a,
                      {.columns = abi::RANK1_STREAMS * width});
  }
  return plan_sweep(target, cpu_update_kernel(target, type), a,
                    {.width = width, .columns = abi::RANK1_STREAMS});
}

std::vector<KernelSpec> cpu_rank1_kernels(const Target& target, Type type) {
  return {cpu_update_kernel(target, type), flat_kernel(target, type)};
}

}  // namespace

const Rank1Planner cpu_rank1_planner{plan_cpu_rank1, cpu_rank1_kernels};

}  // namespace cltile::plan
