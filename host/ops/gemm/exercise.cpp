#include <cltile/operations.hpp>

#include "host/ops/exercises.hpp"
#include "host/ops/gemm/self_test.hpp"

namespace cltile::ops {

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

}  // namespace cltile::ops
