#include <cltile/operations.hpp>

#include "host/inspect/verify.hpp"
#include "host/ops/row_dots/verify.hpp"
#include "host/ops/steps.hpp"

namespace cltile {

Event row_dots(const Context& context, const View& a, const View& b, const View& dots,
               const WaitList& after) {
  const ops::Checks checks(context, "row_dots");
  ops::Checked left = checks.input("a", a);
  ops::Checked right = checks.input("b", b);
  if (a.rows() != b.rows() || a.cols() != b.cols()) {
    const bool flipped = a.rows() == b.cols() && a.cols() == b.rows();
    checks.refuse("a is {}, so b must be too, but it is {}.{}", dimensions(left), dimensions(right),
                  flipped ? " Did you mean b.transposed()?" : "");
  }
  const ops::Checked result =
      checks.vector("dots", dots, ops::Access::write, left, left.shape.rows);
  checks.feeds(left, result);
  checks.feeds(right, result);

  const ops::RowDotsPostcondition postcondition{a, b, ops::as_column(dots)};
  return ops::run_verified(checks, after, postcondition, [&](ops::Call& call) {
    ops::enqueue_row_dots(call, left, right, result);
  });
}

}  // namespace cltile
