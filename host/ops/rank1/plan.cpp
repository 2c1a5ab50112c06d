#include "host/ops/rank1/plan.hpp"

#include <algorithm>

namespace cltile::plan {
namespace {

constexpr Count most_flat_rows = 64;

// A GPU's work-item moves 16 bytes at a time.
Count update_width(const Target& target, Type type) {
  if (target.is_cpu()) return target.vector_width(type);
  return target.emulates(type) ? 1 : 16 / static_cast<Count>(size_of(type));
}

KernelSpec update_kernel(const Target& target, Type type) {
  return {"rank1/update.cl",          "rank1_update",          target, type,
          update_width(target, type), sweep_group_size(target)};
}

KernelSpec flat_kernel(const Target& target, Type type) {
  return KernelSpec("rank1/flat.cl", "rank1_flat", target, type, target.vector_width(type), 1)
      .with({{"MOST_ROWS", most_flat_rows}});
}

// Many short columns with no gaps. A triangle is square, so it never has that many.
bool suits_flat(const Target& target, const Shape& a) {
  return target.is_cpu() && a.row_step == 1 && a.col_step == a.rows && a.rows <= most_flat_rows &&
         a.cols >= 4 * most_flat_rows;
}

}  // namespace

SweepPlan plan_rank1(const Target& target, Type type, const Shape& a) {
  const Count width = update_width(target, type);
  if (suits_flat(target, a)) {
    return plan_sweep(target, flat_kernel(target, type), a,
                      {.columns = abi::RANK1_STREAMS * width});
  }
  return plan_sweep(target, update_kernel(target, type), a,
                    {.width = width, .columns = abi::RANK1_STREAMS});
}

bool gathers_x_first(const Shape& x, const Shape& a) {
  constexpr Count pays_for_a_launch = 1 << 18;
  return x.row_step != 1 && a.rows > most_flat_rows && a.cols >= 32 &&
         a.element_count() >= pays_for_a_launch;
}

std::vector<KernelSpec> rank1_kernels(const Target& target, Type type) {
  std::vector kernels{update_kernel(target, type)};
  if (target.is_cpu()) kernels.push_back(flat_kernel(target, type));
  return kernels;
}

}  // namespace cltile::plan
