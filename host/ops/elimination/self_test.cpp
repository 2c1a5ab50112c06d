#include "host/ops/elimination/self_test.hpp"

#include <algorithm>

namespace cltile::fallback {

Extents Inversion::extents() const { return {.rows = x.shape.rows, .batch = x.shape.batch}; }

Inversion Inversion::resized(const Extents& extents) const {
  return {sample_input(a, extents.rows, extents.rows, extents.batch),
          sample_input(x, extents.rows, extents.rows, extents.batch), definite};
}

KnownAnswer Inversion::set_up(SelfTest& test) {
  const InvertibleMatrix matrix(a, definite);
  test.supply(a, matrix);
  test.supply(x, Pattern(x, output_period));
  return {x, std::bind_front(&InvertibleMatrix::inverse, matrix), elimination_slack};
}

// A factorisation has no right-hand side, but its sample needs one to show the factors.
Extents Solution::extents() const {
  return {.rows = a.shape.rows, .cols = std::max(x.shape.cols, 1), .batch = a.shape.batch};
}

Solution Solution::resized(const Extents& extents) const {
  const auto tight = plan::Shape::column_major(extents.rows, extents.cols, extents.batch);
  return {sample_input(a, extents.rows, extents.rows, extents.batch),
          {nullptr, type(), tight},
          {nullptr, type(), tight},
          definite};
}

// B is made of columns of the identity, so X is made of columns of the inverse.
KnownAnswer Solution::set_up(SelfTest& test) {
  const plan::Count n = a.shape.rows;
  const InvertibleMatrix matrix(a, definite);
  test.supply(a, matrix);
  test.supply(b, [&](plan::Count, plan::Count row, plan::Count col) {
    return Value(row == 3 * col % n ? 1 : 0);
  });
  test.supply(x, Pattern(x, output_period));
  const auto expected = [=](plan::Count item, plan::Count row, plan::Count col) {
    return matrix.inverse(item, row, 3 * col % n);
  };
  return {x, expected, elimination_slack};
}

}  // namespace cltile::fallback
