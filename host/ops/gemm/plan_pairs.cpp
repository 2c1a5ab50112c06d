#include "host/ops/gemm/plan_pairs.hpp"

namespace cltile::plan {
namespace {

Target in_plain_pairs(Target target) {
  target.plain_pairs = true;
  return target;
}

KernelSpec split_rows_kernel(const Target& target, Type type) {
  return {"emulated/split.cl",     "split_rows", target, type, target.vector_width(type),
          sweep_group_size(target)};
}

KernelSpec join_sums_kernel(const Target& target, Type type) {
  return {"emulated/join.cl",      "join_sums", target, type, target.vector_width(type),
          sweep_group_size(target)};
}

Shape padded_pairs(const Shape& shape, Count width) {
  return Shape::column_major(round_up(shape.rows, width), shape.cols, shape.batch)
      .block(0, 0, shape.rows, shape.cols);
}

SplitPlan plan_split(const Target& target, Type type, const Shape& operand) {
  const Count width = target.vector_width(type);
  const Shape pairs = padded_pairs(operand, width);
  const SweepHints hints{.width = width, .work_per_element = operand.cols, .max_rows = 4 * width};
  return {plan_sweep(target, split_rows_kernel(target, type), operand.block(0, 0, operand.rows, 1),
                     hints),
          pairs, pairs.col_step * pairs.batch * abi::ROW_RANGE_BYTES};
}

}  // namespace

bool multiplies_in_pairs(const Target& target, const GemmProblem& problem) {
  const auto passes_per_term = 1.0 / static_cast<double>(problem.m()) +
                               1.0 / static_cast<double>(problem.n()) +
                               1.0 / static_cast<double>(problem.k());
  return target.emulates(problem.type) && passes_per_term < 0.125 && problem.multiply_adds() > 1e5;
}

PairGemmPlan plan_pair_gemm(const Target& target, const GemmProblem& problem) {
  const Type type = problem.type;
  const Count width = target.vector_width(type);
  PairGemmPlan plan{.a = plan_split(target, type, problem.a),
                    .b = plan_split(target, type, problem.b.transposed()),
                    .sums = padded_pairs(problem.c, width)};
  const GemmPart summed{{problem.region(), 0}, Mirror::no_mirror};
  plan.product = plan_gemm(in_plain_pairs(target),
                           {type, plan.a.pairs, plan.b.pairs.transposed(), plan.sums, summed});
  plan.join = plan_sweep(target, join_sums_kernel(target, type), problem.c,
                         {.width = width, .work_per_element = 8});
  return plan;
}

std::vector<KernelSpec> pair_gemm_kernels(const Target& target, Type type) {
  if (!target.emulates(type)) return {};
  auto kernels = gemm_kernels(in_plain_pairs(target), type);
  kernels.push_back(split_rows_kernel(target, type));
  kernels.push_back(join_sums_kernel(target, type));
  return kernels;
}

}  // namespace cltile::plan
