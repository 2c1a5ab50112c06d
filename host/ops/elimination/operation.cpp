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

fallback::KnownAnswer exercise_invert(const Context& context, Type type, fallback::SelfTest& test) {
  fallback::Inversion problem{runtime::Operand::without_memory(type, 101, 101).transposed(),
                              runtime::Operand::without_memory(type, 101, 101)};
  fallback::KnownAnswer answer = problem.set_up(test);
  invert(context, fallback::view_of(problem.a), fallback::view_of(problem.x));
  return answer;
}

fallback::KnownAnswer exercise_solve(const Context& context, Type type, fallback::SelfTest& test) {
  const auto sides = runtime::Operand::without_memory(type, 101, 3);
  fallback::Solution problem{runtime::Operand::without_memory(type, 101, 101).transposed(), sides,
                             sides};
  fallback::KnownAnswer answer = problem.set_up(test);
  solve(context, fallback::view_of(problem.a), fallback::view_of(problem.b),
        fallback::view_of(problem.x));
  return answer;
}

constexpr std::pair<plan::Count, plan::Count> usual_sizes[] = {{4, 256}, {32, 1}, {384, 1}};

void warm_up_invert(Call& call, Type type) {
  const runtime::Lease nowhere = call.scratch(0);
  for (const auto& [n, batch] : usual_sizes) {
    const Operand a = Operand::without_memory(type, n, n, batch);
    enqueue_inversion(call, a, a, {&nowhere});
  }
}

void warm_up_solve(Call& call, Type type) {
  const runtime::Lease nowhere = call.scratch(0);
  for (const auto& [n, batch] : usual_sizes) {
    const Operand side = Operand::without_memory(type, n, 1, batch);
    enqueue_solution(call, {Operand::without_memory(type, n, n, batch), side, side}, {&nowhere});
  }
}

}  // namespace

const Operation invert_operation{
    .name = "invert",
    .kernels = {plan::invert_kernels, plan::all_gemm_kernels, plan::same_type_copy_kernels},
    .exercises = {{{"invert", exercise_invert}}},
    .warm_up = warm_up_invert};

const Operation solve_operation{
    .name = "solve",
    .kernels = {plan::solve_kernels, plan::all_gemm_kernels, plan::same_type_copy_kernels},
    .exercises = {{{"solve", exercise_solve}}},
    .warm_up = warm_up_solve};

}  // namespace cltile::ops
