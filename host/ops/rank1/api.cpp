#include <cltile/operations.hpp>

#include "host/core/checks.hpp"
#include "host/inspect/verify.hpp"
#include "host/ops/gemm/verify.hpp"
#include "host/ops/steps.hpp"

namespace cltile {
namespace ops {
namespace {

Checked check_vector(const Checks& checks, std::string_view name, const View& view,
                     const Checked& a, std::int32_t size) {
  Checked vector = checks.vector(name, view, Access::read, a, size);
  checks.feeds(vector, a);
  return vector;
}

Event update_triangle(const Context& context, Scalar alpha, const View& x, const View& a,
                      Triangle triangle, bool hermitian, const WaitList& after) {
  const Checks checks(context, hermitian ? "hermitian_rank1_update" : "symmetric_rank1_update");
  const Checked matrix = checks.operand("a", a, Access::read_write);
  checks.square(matrix);
  const Operand vector = check_vector(checks, "x", x, matrix, matrix.shape.rows);
  alpha = checks.scalar("alpha", alpha, matrix.type);
  const plan::Region region = checks.triangle(triangle);

  const auto postcondition =
      ProductPostcondition::rank1(alpha, x, hermitian ? x.conjugated() : x, a, {region, hermitian});
  return run_verified(checks, after, postcondition, [&](Call& call) {
    enqueue_rank1(call, alpha, vector, hermitian ? vector.conjugated() : vector, matrix,
                  postcondition.part);
  });
}

}  // namespace
}  // namespace ops

Event rank1_update(const Context& context, Scalar alpha, const View& x, const View& y,
                   const View& a, const WaitList& after) {
  const ops::Checks checks(context, "rank1_update");
  const ops::Checked matrix = checks.operand("a", a, ops::Access::read_write);
  const ops::Checked down = ops::check_vector(checks, "x", x, matrix, matrix.shape.rows);
  const ops::Checked across = ops::check_vector(checks, "y", y, matrix, matrix.shape.cols);
  alpha = checks.scalar("alpha", alpha, matrix.type);

  const auto postcondition = ops::ProductPostcondition::rank1(alpha, x, y, a);
  return ops::run_verified(checks, after, postcondition, [&](ops::Call& call) {
    ops::enqueue_rank1(call, alpha, down, across, matrix);
  });
}

Event symmetric_rank1_update(const Context& context, Scalar alpha, const View& x, const View& a,
                             Triangle triangle, const WaitList& after) {
  return ops::update_triangle(context, alpha, x, a, triangle, false, after);
}

Event hermitian_rank1_update(const Context& context, double alpha, const View& x, const View& a,
                             Triangle triangle, const WaitList& after) {
  return ops::update_triangle(context, alpha, x, a, triangle, true, after);
}

}  // namespace cltile
