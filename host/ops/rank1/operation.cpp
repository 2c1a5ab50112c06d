#include <cltile/operations.hpp>

#include "host/ops/catalogue.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/gemm/plan.hpp"
#include "host/ops/rank1/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

fallback::KnownAnswer exercise_rank1(const Context& context, Type type, fallback::SelfTest& test) {
  fallback::Update problem{fallback::sample_scalar(type, 2),
                           runtime::Operand::without_memory(type, 45, 1),
                           runtime::Operand::without_memory(type, 71, 1).conjugated(),
                           runtime::Operand::without_memory(type, 45, 71),
                           plan::Region::whole,
                           false};
  fallback::KnownAnswer answer = problem.set_up(test);
  rank1_update(context, problem.alpha, fallback::view_of(problem.x), fallback::view_of(problem.y),
               fallback::view_of(problem.a));
  return answer;
}

// Past the front door, which would make y from x.
fallback::KnownAnswer exercise_triangle(const Context& context, Type type,
                                        fallback::SelfTest& test) {
  const Operand vector = runtime::Operand::without_memory(type, 37, 1);
  fallback::Update problem{2,
                           vector,
                           vector.conjugated(),
                           runtime::Operand::without_memory(type, 37, 37).transposed(),
                           plan::Region::lower,
                           true};
  fallback::KnownAnswer answer = problem.set_up(test);
  runtime::run_call(context, {}, [&](Call& call) {
    enqueue_rank1(call, problem.alpha, problem.x, problem.y, problem.a, {problem.region, true});
  });
  return answer;
}

void warm_up_rank1(Call& call, Type type) {
  for (const plan::Count rows : {3, 256}) {
    enqueue_rank1(call, 1, Operand::without_memory(type, rows, 1),
                  Operand::without_memory(type, 256, 1), Operand::without_memory(type, rows, 256));
  }
}

}  // namespace

const Operation rank1_operation{
    .name = "rank1",
    .kernels = {plan::rank1_kernels, plan::same_type_copy_kernels, plan::scaling_kernels},
    .exercises = {{{"rank1", exercise_rank1}, {"rank1-triangle", exercise_triangle}}},
    .warm_up = warm_up_rank1,
    .takes_half = true};

}  // namespace cltile::ops
