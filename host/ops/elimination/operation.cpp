#include <cltile/invert.hpp>
#include <cltile/solve.hpp>

#include "host/ops/catalogue.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/elimination/enqueue.hpp"
#include "host/ops/elimination/plan.hpp"
#include "host/ops/elimination/self_test.hpp"
#include "host/ops/gemm/plan_block.hpp"

namespace cltile::ops {
namespace {

template <bool definite>
fallback::KnownAnswer exercise_invert(const Context& context, Type type, fallback::SelfTest& test) {
  fallback::Inversion problem{runtime::Operand::without_memory(type, 101, 101).transposed(),
                              runtime::Operand::without_memory(type, 101, 101), definite};
  fallback::KnownAnswer answer = problem.set_up(test);
  invert(context, fallback::view_of(problem.a), fallback::view_of(problem.x),
         {.positive_definite = definite});
  return answer;
}

template <bool definite>
fallback::KnownAnswer exercise_solve(const Context& context, Type type, fallback::SelfTest& test) {
  const auto sides = runtime::Operand::without_memory(type, 101, 3);
  fallback::Solution problem{runtime::Operand::without_memory(type, 101, 101).transposed(), sides,
                             sides, definite};
  fallback::KnownAnswer answer = problem.set_up(test);
  solve(context, fallback::view_of(problem.a), fallback::view_of(problem.b),
        fallback::view_of(problem.x), {.positive_definite = definite});
  return answer;
}

constexpr std::pair<plan::Count, plan::Count> usual_sizes[] = {{4, 256}, {32, 1}, {384, 1}};

template <bool inverts, bool definite = false>
void warm_up_elimination(Call& call, Type type) {
  const runtime::Lease nowhere = call.scratch(0);
  Outputs outputs{&nowhere};
  outputs.job.definite = definite ? 1 : 0;
  for (const auto& [n, batch] : usual_sizes) {
    const Operand a = Operand::without_memory(type, n, n, batch);
    const Operand side = Operand::without_memory(type, n, 1, batch);
    inverts ? enqueue_inversion(call, a, a, outputs)
            : enqueue_solution(call, {a, side, side}, outputs);
  }
}

void warm_up_definite(Call& call, Type type) {
  warm_up_elimination<true, true>(call, type);
  warm_up_elimination<false, true>(call, type);
}

}  // namespace

const Operation invert_operation{
    .name = "invert",
    .kernels = {plan::invert_kernels, plan::all_gemm_kernels, plan::same_type_copy_kernels},
    .exercises = {{{"invert", exercise_invert<false>}}},
    .warm_up = warm_up_elimination<true>};

const Operation solve_operation{
    .name = "solve",
    .kernels = {plan::solve_kernels, plan::all_gemm_kernels, plan::same_type_copy_kernels},
    .exercises = {{{"solve", exercise_solve<false>}}},
    .warm_up = warm_up_elimination<false>};

const Operation definite_operation{
    .name = "positive-definite",
    .kernels = {plan::definite_kernels, plan::all_gemm_kernels, plan::same_type_copy_kernels},
    .exercises = {{{"invert-definite", exercise_invert<true>},
                   {"solve-definite", exercise_solve<true>}}},
    .warm_up = warm_up_definite};

}  // namespace cltile::ops
