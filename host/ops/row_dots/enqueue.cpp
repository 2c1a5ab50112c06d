#include "host/fallback/route.hpp"
#include "host/ops/row_dots/plan.hpp"
#include "host/ops/row_dots/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

// A batch of 1×1 products: one for each row of a matrix, or else for one row of each matrix.
void dots_by_gemm(Call& call, const fallback::RowDots& problem) {
  const plan::Shape& shape = problem.a.shape;
  const auto slice = [&](Operand operand, plan::Count index) {
    if (shape.rows <= shape.batch) return operand.block(index, 0, 1, operand.shape.cols);
    operand = operand.items(index, shape.rows).block(0, 0, 1, operand.shape.cols);
    operand.shape.batch_step = operand.shape.row_step;
    return operand;
  };
  for (plan::Count index = 0; index < std::min(shape.rows, shape.batch); ++index) {
    enqueue_gemm(call, 1, slice(problem.a, index), slice(problem.b, index).transposed(), 0,
                 slice(problem.dots, index));
  }
}

struct RowDotsStep : fallback::RowDots {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  plan::RowDotsPlan plan(const plan::Target& target) const {
    return plan::plan_row_dots(target, {type(), a.shape, b.shape});
  }
  void launch(Call& call, const plan::RowDotsPlan& plan) const {
    call.launch(abi::row_dots, plan.launch, a, b, dots, plan.sweep, plan.lanes);
  }
};

}  // namespace

void enqueue_row_dots(Call& call, const Operand& a, const Operand& b, const Operand& dots) {
  if (a.empty()) {
    enqueue_fill(call, 0, 0, dots);
  } else if (plan::splits_rows(call.target(), {a.type, a.shape, b.shape})) {
    dots_by_gemm(call, {a, b, dots});
  } else {
    fallback::run(call, RowDotsStep{{a, b, dots}});
  }
}

}  // namespace cltile::ops
