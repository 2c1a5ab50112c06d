#include <cltile/singular_values.hpp>

#include "host/ops/catalogue.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/svd/plan.hpp"
#include "host/ops/svd/self_test.hpp"

namespace cltile::ops {
namespace {

fallback::KnownAnswer exercise_singular_values(const Context& context, Type type,
                                               fallback::SelfTest& test) {
  fallback::Spectrum problem{runtime::Operand::without_memory(type, 37, 53).transposed(),
                             runtime::Operand::without_memory(real_type(type), 37, 1)};
  fallback::KnownAnswer answer = problem.set_up(test);
  singular_values(context, fallback::view_of(problem.a), fallback::view_of(problem.values));
  return answer;
}

}  // namespace

const Operation singular_values_operation{
    .name = "singular-values",
    .kernels = {plan::singular_values_kernels, plan::same_type_copy_kernels},
    .exercises = {
        {{.name = "singular-values", .body = exercise_singular_values, .runs_on_clblast = false}}}};

}  // namespace cltile::ops
