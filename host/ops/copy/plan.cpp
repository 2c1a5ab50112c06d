#include "host/ops/copy/plan.hpp"

namespace cltile::plan {
namespace {

KernelSpec copy_kernel(const Target& target, Type from, Type to) {
  return KernelSpec("copy/copy.cl", "copy", target, to, 1, sweep_group_size(target))
      .with({{"FROM_PRECISION", format_of(from).precision},
             {"FROM_COMPLEX", is_complex(from)},
             {"FROM_EMULATED", target.emulates(from)}});
}

KernelSpec fill_kernel(const Target& target, Type type) {
  return {"copy/fill.cl", "fill", target, type, 1, sweep_group_size(target)};
}

}  // namespace

SweepPlan plan_copy(const Target& target, Type from_type, const Shape& from, Type to_type,
                    const Shape& to) {
  SweepHints hints{.deals_rows = true};
  // A cache line of the source per row. One that only repeats is not transposed.
  if (from.runs_along_rows() && from.col_step != 0) hints.max_rows = 16;
  return plan_sweep(target, copy_kernel(target, from_type, to_type), to, hints);
}

SweepPlan plan_fill(const Target& target, Type type, const Shape& shape) {
  return plan_sweep(target, fill_kernel(target, type), shape);
}

std::vector<KernelSpec> copy_kernels(const Target& target, Type type) {
  std::vector kernels{fill_kernel(target, type)};
  for (const Type from : all_types) {
    if (is_complex(type) || !is_complex(from)) kernels.push_back(copy_kernel(target, from, type));
  }
  return kernels;
}

std::vector<KernelSpec> same_type_copy_kernels(const Target& target, Type type) {
  return {fill_kernel(target, type), copy_kernel(target, type, type)};
}

}  // namespace cltile::plan
