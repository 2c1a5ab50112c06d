#include <cltile/singular_values.hpp>

#include "host/ops/exercises.hpp"
#include "host/ops/svd/self_test.hpp"

namespace cltile::ops {

fallback::KnownAnswer exercise_singular_values(const Context& context, Type type,
                                               fallback::SelfTest& test) {
  fallback::Spectrum problem{runtime::Operand::without_memory(type, 37, 53).transposed(),
                             runtime::Operand::without_memory(real_type(type), 37, 1)};
  fallback::KnownAnswer answer = problem.set_up(test);
  singular_values(context, fallback::view_of(problem.a), fallback::view_of(problem.values));
  return answer;
}

}  // namespace cltile::ops
