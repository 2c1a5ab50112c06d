#include <cltile/operations.hpp>

#include "host/inspect/verify.hpp"
#include "host/ops/add/verify.hpp"
#include "host/ops/steps.hpp"

namespace cltile {
namespace ops {
namespace {

// Whether each element of C is made from that very element of the input.
bool is_in_place(const Checked& input, const Checked& c) {
  const auto place_of = [&](const Checked& one) {
    const plan::Shape shape = one.shape.repeated_to(c.shape);
    return std::tuple(one.type, one.footprint.root, one.footprint.start, shape.row_step,
                      shape.col_step, shape.batch_step, one.shape.batch);
  };
  return place_of(input) == place_of(c);
}

void check_addend(const Checks& checks, Checked& input, const Checked& c) {
  const auto fits = [](int size, int wanted) { return size == wanted || size == 1; };
  const plan::Shape& shape = input.shape;
  if (!fits(shape.rows, c.shape.rows) || !fits(shape.cols, c.shape.cols)) {
    const bool flipped = fits(shape.cols, c.shape.rows) && fits(shape.rows, c.shape.cols);
    checks.refuse(
        "c is {}, so {} must be that size or one row, column or element of it, but it "
        "is {}.{}",
        dimensions(c), input.name, dimensions(input),
        flipped ? fmt::format(" Did you mean {}.transposed()?", input.name) : "");
  }
  if (!is_in_place(input, c)) checks.feeds(input, c);
}

}  // namespace
}  // namespace ops

Event add(const Context& context, Scalar alpha, const View& a, Scalar beta, const View& b,
          const View& c, const WaitList& after) {
  const ops::Checks checks(context, "add");
  ops::Checked first = checks.input("a", a);
  ops::Checked second = checks.input("b", b);
  const ops::Checked sum = checks.operand("c", c, ops::Access::write);
  ops::check_addend(checks, first, sum);
  ops::check_addend(checks, second, sum);
  alpha = checks.scalar("alpha", alpha, sum.type);
  beta = checks.scalar("beta", beta, sum.type);

  const ops::SumPostcondition postcondition{alpha, a, beta, b, c};
  return ops::run_verified(checks, after, postcondition, [&](ops::Call& call) {
    ops::enqueue_add(call, alpha, first, beta, second, sum);
  });
}

}  // namespace cltile
