#include <cltile/operations.hpp>

#include "host/inspect/verify.hpp"
#include "host/ops/gemm/verify.hpp"
#include "host/ops/steps.hpp"

namespace cltile {
namespace ops {
namespace {

void check_product_shapes(const Checks& checks, const Checked& a, const Checked& b,
                          const Checked& c) {
  if (a.shape.cols != b.shape.rows) {
    const char* hint = a.shape.cols == b.shape.cols   ? " Did you mean b.transposed()?"
                       : a.shape.rows == b.shape.rows ? " Did you mean a.transposed()?"
                                                      : "";
    checks.refuse("a is {}, so b needs {} rows, but it is {}.{}", dimensions(a), a.shape.cols,
                  dimensions(b), hint);
  }
  if (c.shape.rows != a.shape.rows || c.shape.cols != b.shape.cols) {
    const bool flipped = c.shape.cols == a.shape.rows && c.shape.rows == b.shape.cols;
    checks.refuse("a is {} and b is {}, so c must be {}×{}, but it is {}.{}", dimensions(a),
                  dimensions(b), a.shape.rows, b.shape.cols, dimensions(c),
                  flipped ? " Did you mean c.transposed()?" : "");
  }
}

}  // namespace
}  // namespace ops

Event gemm(const Context& context, Scalar alpha, const View& a, const View& b, Scalar beta,
           const View& c, const WaitList& after) {
  const ops::Checks checks(context, "gemm");
  ops::Checked left = checks.input("a", a);
  ops::Checked right = checks.input("b", b);
  const ops::Checked result =
      checks.operand("c", c, beta == 0 ? ops::Access::write : ops::Access::read_write);
  ops::check_product_shapes(checks, left, right, result);
  checks.feeds(left, result);
  checks.feeds(right, result);
  alpha = checks.scalar("alpha", alpha, result.type);
  beta = checks.scalar("beta", beta, result.type);

  const ops::ProductPostcondition postcondition{alpha, a, b, beta, c};
  return ops::run_verified(checks, after, postcondition, [&](ops::Call& call) {
    ops::enqueue_gemm(call, alpha, left, right, beta, result);
  });
}

}  // namespace cltile
