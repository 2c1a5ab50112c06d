#include <cltile/update_inverse.hpp>

#include "host/ops/catalogue.hpp"
#include "host/ops/update_inverse/enqueue.hpp"
#include "host/ops/update_inverse/plan.hpp"

namespace cltile::ops {
namespace {

fallback::InverseUpdate plain_inverse_update(Type type, plan::Count n) {
  const auto vector = runtime::Operand::without_memory(type, n, 1);
  return {{}, vector, vector, runtime::Operand::without_memory(type, n, n)};
}

fallback::KnownAnswer exercise_update_inverse(const Context& context, Type type,
                                              fallback::SelfTest& test) {
  fallback::InverseUpdate problem = plain_inverse_update(type, 45);
  problem.factors.shrink = 2;
  fallback::KnownAnswer answer = problem.set_up(test);
  update_inverse(context, 0.5, fallback::view_of(problem.x), fallback::view_of(problem.y), 0.5,
                 fallback::view_of(problem.inverse));
  return answer;
}

void warm_up_update_inverse(runtime::Call& call, Type type) {
  enqueue_inverse_update(call, plain_inverse_update(type, 64), nullptr);
}

}  // namespace

const Operation update_inverse_operation{.name = "update-inverse",
                                         .kernels = {plan::inverse_update_kernels},
                                         .exercises = {{{.name = "update-inverse",
                                                         .body = exercise_update_inverse,
                                                         .runs_on_clblast = false}}},
                                         .warm_up = warm_up_update_inverse};

}  // namespace cltile::ops
