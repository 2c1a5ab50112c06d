#include "host/ops/row_dots/plan.hpp"

#include <algorithm>

#include "host/plan/gpu_pace.hpp"

namespace cltile::plan {
namespace {

KernelSpec row_dots_kernel(const Target& target, Type type) {
  return {target.pick("row_dots/cpu.cl", "row_dots/gpu.cl"),
          target.pick("row_dots_cpu", "row_dots_gpu"),
          target,
          type,
          target.vector_width(type),
          sweep_group_size(target)};
}

RowDotsPlan plan_cpu_row_dots(const Target& target, const RowDotsProblem& problem) {
  const auto& [type, a, b] = problem;
  const bool is_along_rows = a.col_step == 1 && b.col_step == 1;
  const Count width = is_along_rows ? 1 : target.vector_width(type);
  // Where only one matrix runs along its rows, each of those holds a cache line.
  const Count vectors = (a.row_step == 1) == (b.row_step == 1) ? abi::ROW_DOTS_VECTORS : 2;
  const Count most_rows = vectors * target.vector_width(type);
  const Count cores = divide_up(target.compute_units(), a.batch);
  const Count share = divide_up(a.rows, round_up(divide_up(a.rows, most_rows), cores));
  const Count max_rows =
      std::clamp(round_up(std::max(share, 32 * kibibyte / a.cols), width), width, most_rows);
  return {plan_sweep(target, row_dots_kernel(target, type), a.block(0, 0, a.rows, 1),
                     {.width = width, .work_per_element = a.cols, .max_rows = max_rows})};
}

Count lanes_for_a_row(const Target& target, const RowDotsProblem& problem) {
  if (!problem.a.runs_along_rows() && !problem.b.runs_along_rows()) return 1;
  const Count most = std::min<Count>(sweep_group_size(target), 32);
  const Count lanes = floor_power_of_two(std::clamp<Count>(problem.a.cols / 2, 1, most));
  return lanes < 4 ? 1 : lanes;
}

RowDotsPlan plan_gpu_row_dots(const Target& target, const RowDotsProblem& problem) {
  const KernelSpec kernel = row_dots_kernel(target, problem.type);
  const Count lanes = lanes_for_a_row(target, problem);
  const Count rows = kernel.group_size() / lanes;
  const double work = access_weight * static_cast<double>(rows * problem.a.cols);
  const Launch launch{kernel, divide_up(problem.rows(), rows),
                      groups_per_launch(target, Type::float32, kernel.group_size(), work)};
  return {{launch}, static_cast<int>(lanes)};
}

}  // namespace

RowDotsPlan plan_row_dots(const Target& target, const RowDotsProblem& problem) {
  return target.pick(plan_cpu_row_dots, plan_gpu_row_dots)(target, problem);
}

bool splits_rows(const Target& target, const RowDotsProblem& problem) {
  if (target.is_cpu()) {
    return problem.rows() < 2 * target.compute_units() && problem.a.cols >= 64 * kibibyte;
  }
  const Count lanes = lanes_for_a_row(target, problem);
  const bool fills_device = problem.rows() * lanes >= busy_work_items(target);
  return problem.a.cols / lanes > (fills_device ? 16 * kibibyte : 512);
}

std::vector<KernelSpec> row_dots_kernels(const Target& target, Type type) {
  return {row_dots_kernel(target, type)};
}

}  // namespace cltile::plan
