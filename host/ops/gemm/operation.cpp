#include <cltile/operations.hpp>

#include "host/ops/catalogue.hpp"
#include "host/ops/gemm/plan_block.hpp"
#include "host/ops/gemm/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

fallback::KnownAnswer exercise_gemm(const Context& context, Type type, fallback::SelfTest& test) {
  fallback::Product problem{
      fallback::sample_scalar(type, 2), runtime::Operand::without_memory(type, 151, 67),
      runtime::Operand::without_memory(type, 131, 67).transposed().conjugated(), -3,
      runtime::Operand::without_memory(type, 151, 131)};
  fallback::KnownAnswer answer = problem.set_up(test);
  gemm(context, problem.alpha, fallback::view_of(problem.a), fallback::view_of(problem.b),
       problem.beta, fallback::view_of(problem.c));
  return answer;
}

// Past the front door, which would make B from A.
fallback::KnownAnswer exercise_mirror(const Context& context, Type type, fallback::SelfTest& test) {
  const Operand left = Operand::without_memory(type, 151, 67);
  fallback::PartialProduct problem{
      {2, left, left.transposed().conjugated(), 0, Operand::without_memory(type, 151, 151)},
      {{plan::Region::upper, 0}, Mirror::mirror_adjoint}};
  fallback::KnownAnswer answer = problem.set_up(test);
  runtime::run_call(context, {}, [&](Call& call) {
    enqueue_triangle_gemm(call, problem.alpha, problem.a, problem.b, problem.beta, problem.c,
                          problem.computed.coverage, problem.computed.mirror);
  });
  return answer;
}

void warm_up_gemm(Call& call, Type type) {
  const auto matrix = [&](plan::Count rows, plan::Count cols) {
    return Operand::without_memory(type, rows, cols);
  };
  constexpr plan::Count shapes[][3] = {{256, 256, 256}, {3, 3, 3}, {256, 1, 256}, {8, 8, 65536}};
  for (const auto& [m, n, k] : shapes) {
    for (const Operand& a : {matrix(m, k), matrix(k, m).transposed()}) {
      for (const Operand& b : {matrix(k, n), matrix(n, k).transposed()}) {
        enqueue_gemm(call, 1, a, b, 0, matrix(m, n));
      }
    }
  }
  for (const plan::Count side : {2, 4, 8, 16, 32}) {
    const Operand batch{nullptr, type, plan::Shape::column_major(side, side, 4096)};
    enqueue_gemm(call, 1, batch, batch, 0, batch);
  }
}

}  // namespace

const Operation gemm_operation{
    .name = "gemm",
    .kernels = {plan::all_gemm_kernels},
    .exercises = {{{"gemm", exercise_gemm}, {"gemm-triangle", exercise_mirror}}},
    .warm_up = warm_up_gemm,
    .takes_half = true};

}  // namespace cltile::ops
