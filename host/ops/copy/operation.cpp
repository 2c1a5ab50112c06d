#include <cltile/operations.hpp>

#include "host/ops/catalogue.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/copy/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

// Copies an adjoint into the corner of an identity.
fallback::KnownAnswer exercise_copy(const Context& context, Type type, fallback::SelfTest& test) {
  fallback::Fill problem{1, 0, runtime::Operand::without_memory(type, 41, 43)};
  fallback::KnownAnswer answer = problem.set_up(test);
  runtime::Operand from = runtime::Operand::without_memory(type, 35, 19).transposed().conjugated();
  const fallback::Pattern corner = fallback::left_pattern(from);
  test.supply(from, corner);
  set_identity(context, fallback::view_of(problem.a));
  copy(context, fallback::view_of(from), fallback::view_of(problem.a).block(0, 0, 19, 35));
  answer.expected = [=, identity = answer.expected](auto item, auto row, auto col) {
    return row < 19 && col < 35 ? corner(item, row, col) : identity(item, row, col);
  };
  return answer;
}

void warm_up_copy(Call& call, Type type) {
  const Operand a = Operand::without_memory(type, 64, 64);
  enqueue_copy(call, a.transposed(), a);
  enqueue_fill(call, 1, 0, a);
}

}  // namespace

const Operation copy_operation{
    .name = "copy",
    .kernels = {plan::copy_kernels},
    .exercises = {{{.name = "copy-fill", .body = exercise_copy, .runs_on_clblast = false}}},
    .warm_up = warm_up_copy,
    .takes_half = true};

}  // namespace cltile::ops
