#include "host/ops/refine/plan.hpp"

#include <algorithm>

namespace cltile::plan {
namespace {

// Each sum takes two vectors of registers per plane.
Count residual_columns(const Target& target, Type type) {
  return std::max<Count>(4 / target.planes(type), 1);
}

KernelSpec residual_kernel(const Target& target, Type type) {
  return KernelSpec("refine/residual.cl", "inverse_residual", target, type,
                    target.vector_width(type), sweep_group_size(target))
      .with({{"COLUMNS", residual_columns(target, type)},
             {"DENORMALS", target.keeps_denormals(type)}});
}

KernelSpec newton_kernel(const Target& target, Type type) {
  return KernelSpec("refine/newton.cl", "newton_stage", target, type, target.vector_width(type),
                    sweep_group_size(target))
      .with({{"DENORMALS", target.keeps_denormals(type)}});
}

// From this order on, the residual is a product for gemm/cpu.cl and none of its other kernels.
constexpr Count least_wide_order = 48;

// Many a GPU's doubles are slower than its pairs of floats, and no fact of a device tells which.
bool has_wide_residuals(const Target& target, Type type) {
  return real_type(type) == Type::float32 && target.is_cpu() && !target.emulate_double;
}

Target in_double(Target target) {
  target.widens_float = true;
  target.tuning = nullptr;  // which is for vectors of floats
  return target;
}

// An odd number of vectors, so that a row does not fall into a few sets of a cache.
Count padded_column(Count n, Count width) { return (divide_up(n, width) | 1) * width; }

}  // namespace

Count refined_at_once(Type type, Count n) {
  constexpr Count matrices = 5;  // Â, Y, L, D, and A where it is inverted in place
  const Count bytes = matrices * padded_column(n, 16) * n * static_cast<Count>(size_of(type));
  return std::max<Count>(32 * mebibyte / bytes, 1);
}

RefinePlan plan_refine(const Target& target, Type type, Count n, Count batch) {
  const Count width = target.vector_width(type);
  const Count part_bytes = target.element_bytes(real_type(type));
  const Shape work = Shape::column_major(padded_column(n, width), n, batch).block(0, 0, n, n);
  const KernelSpec newton = newton_kernel(target, type);
  const Count columns = residual_columns(target, type);
  RefinePlan plan{
      .work = work,
      .states_bytes = batch * abi::NEWTON_STATE_BYTES,
      .norms_bytes = batch * n * abi::COLUMN_NORM_PARTS * part_bytes,
      .residual = plan_sweep(
          target, residual_kernel(target, type), work.block(0, 0, n, divide_up(n, columns)),
          {.width = width, .work_per_element = divide_up(n, 8), .max_rows = width}),
      .elements = plan_sweep(target, newton, work, {.width = width}),
      .columns = plan_sweep(target, newton, work.block(0, 0, 1, n), {.work_per_element = n}),
      .matrices = plan_sweep(target, newton, work.block(0, 0, 1, 1), {.work_per_element = n})};
  if (has_wide_residuals(target, type) && n >= least_wide_order) {
    plan.residual = {};
    plan.wide_residual = plan_gemm(in_double(target), {type, work, work, work});
    plan.correction = plan_gemm(target, {type, work, work, work});
  }
  if (!target.is_cpu()) {
    // About 10⁷ terms for each compute unit in one enqueue.
    const Count terms =
        sweep_group_size(target) * n * columns * target.planes(type) * target.planes(type);
    plan.residual.launch.groups_at_once = target.compute_units() * divide_up(10'000'000, terms);
  }
  return plan;
}

std::vector<KernelSpec> refine_kernels(const Target& target, Type type) {
  if (is_storage_only(type)) return {};
  std::vector kernels{residual_kernel(target, type), newton_kernel(target, type)};
  if (has_wide_residuals(target, type)) {
    kernels.push_back(plan_refine(target, type, least_wide_order, 1).wide_residual.product.kernel);
    kernels.push_back(scaling_kernels(in_double(target), type).front());
  }
  return kernels;
}

}  // namespace cltile::plan
