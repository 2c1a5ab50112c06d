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

Mirror mirror_of(const Checked& a, const Checked& b) {
  const auto place_of = [](const Checked& one, const plan::Shape& shape) {
    plan::Shape steps = shape.repeated_to(shape);
    steps.offset = steps.conjugate = 0;
    return std::tuple(one.footprint.root, one.footprint.start, steps);
  };
  if (place_of(a, a.shape) != place_of(b, b.shape.transposed())) return Mirror::no_mirror;
  return a.shape.conjugate == b.shape.conjugate ? Mirror::mirror_transpose : Mirror::mirror_adjoint;
}

Event rank_k_update(const Context& context, Scalar alpha, const View& a, Scalar beta, const View& c,
                    Triangle triangle, bool hermitian, const WaitList& after) {
  const Checks checks(context, hermitian ? "hermitian_rank_k_update" : "symmetric_rank_k_update");
  Checked left = checks.input("a", a);
  const Checked result = checks.operand("c", c, beta == 0 ? Access::write : Access::read_write);
  checks.square(result);
  if (a.rows() != c.rows()) {
    checks.refuse("c is {}, so a needs {} rows, but it is {}.{}", dimensions(result), c.rows(),
                  dimensions(left), a.cols() == c.rows() ? " Did you mean a.transposed()?" : "");
  }
  checks.feeds(left, result);
  alpha = checks.scalar("alpha", alpha, result.type);
  beta = checks.scalar("beta", beta, result.type);
  const Coverage coverage{checks.triangle(triangle), hermitian && is_complex(c.type())};

  const Operand right =
      coverage.real_diagonal != 0 ? left.transposed().conjugated() : left.transposed();
  const ProductPostcondition postcondition{alpha, a, hermitian ? a.adjoint() : a.transposed(),
                                           beta,  c, coverage};
  return run_verified(checks, after, postcondition, [&](Call& call) {
    enqueue_triangle_gemm(call, alpha, left, right, beta, result, coverage);
  });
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

  const plan::Mirror mirror = ops::mirror_of(left, right);
  const ops::ProductPostcondition postcondition{alpha, a, b, beta, c};
  return ops::run_verified(checks, after, postcondition, [&](ops::Call& call) {
    if (mirror == plan::Mirror::no_mirror || alpha == 0 || left.empty() ||
        !plan::mirrors(call.target(), result.type, left.shape.rows, left.shape.cols)) {
      return ops::enqueue_gemm(call, alpha, left, right, beta, result);
    }
    if (runtime::CallRecord* record = call.record()) record->note("one triangle, mirrored");
    // The one that is upper in column-major order, where a CPU's tiles waste less.
    const auto region = result.shape.runs_along_rows() ? plan::Region::lower : plan::Region::upper;
    ops::enqueue_triangle_gemm(call, alpha, left, right, beta, result, {region, 0}, mirror);
  });
}

Event symmetric_rank_k_update(const Context& context, Scalar alpha, const View& a, Scalar beta,
                              const View& c, Triangle triangle, const WaitList& after) {
  return ops::rank_k_update(context, alpha, a, beta, c, triangle, false, after);
}

Event hermitian_rank_k_update(const Context& context, double alpha, const View& a, double beta,
                              const View& c, Triangle triangle, const WaitList& after) {
  return ops::rank_k_update(context, alpha, a, beta, c, triangle, true, after);
}

}  // namespace cltile
