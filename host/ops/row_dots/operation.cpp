#include <cltile/operations.hpp>

#include "host/ops/catalogue.hpp"
#include "host/ops/gemm/plan_block.hpp"
#include "host/ops/row_dots/plan.hpp"
#include "host/ops/row_dots/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

fallback::KnownAnswer exercise_row_dots(const Context& context, Type type,
                                        fallback::SelfTest& test) {
  const Operand rows = Operand::without_memory(type, 45, 71).transposed();
  fallback::RowDots problem{rows, rows.conjugated(), Operand::without_memory(type, 71, 1)};
  fallback::KnownAnswer answer = problem.set_up(test);
  row_dots(context, fallback::view_of(problem.a), fallback::view_of(problem.b),
           fallback::view_of(problem.dots));
  return answer;
}

void warm_up_row_dots(Call& call, Type type) {
  const Operand rows = Operand::without_memory(type, 64, 64).transposed();
  enqueue_row_dots(call, rows, rows, Operand::without_memory(type, 64, 1));
}

}  // namespace

const Operation row_dots_operation{
    .name = "row-dots",
    .kernels = {plan::row_dots_kernels, plan::all_gemm_kernels},
    .exercises = {{{.name = "row-dots", .body = exercise_row_dots, .runs_on_clblast = false}}},
    .warm_up = warm_up_row_dots,
    .takes_half = true};

}  // namespace cltile::ops
