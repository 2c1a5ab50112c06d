#include <cltile/invert.hpp>
#include <cltile/solve.hpp>

#include "host/ops/elimination/self_test.hpp"
#include "host/ops/exercises.hpp"

namespace cltile::ops {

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

}  // namespace cltile::ops
