#include <cltile/operations.hpp>

#include "host/ops/add/plan.hpp"
#include "host/ops/add/self_test.hpp"
#include "host/ops/catalogue.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/gemm/plan.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

fallback::KnownAnswer exercise_add(const Context& context, Type type, fallback::SelfTest& test) {
  const Operand any = Operand::without_memory(type, 1, 1);
  fallback::Sum problem = fallback::Sum{1, any, 1, any, any}.resized({45, 71, 0, 1});
  fallback::KnownAnswer answer = problem.set_up(test);
  add(context, problem.alpha, fallback::view_of(problem.a), problem.beta,
      fallback::view_of(problem.b), fallback::view_of(problem.c));
  return answer;
}

void warm_up_add(Call& call, Type type) {
  const Operand a = Operand::without_memory(type, 64, 64);
  enqueue_add(call, 1, a, 1, a, a);
}

}  // namespace

const Operation add_operation{
    .name = "add",
    .kernels = {plan::add_kernels, plan::same_type_copy_kernels, plan::scaling_kernels},
    .exercises = {{{.name = "add", .body = exercise_add, .runs_on_clblast = false}}},
    .warm_up = warm_up_add,
    .takes_half = true};

}  // namespace cltile::ops
