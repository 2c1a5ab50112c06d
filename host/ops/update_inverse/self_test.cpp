#include "host/ops/update_inverse/self_test.hpp"

namespace cltile::fallback {

InverseUpdate InverseUpdate::resized(const Extents& extents) const {
  const plan::Count n = extents.rows;
  return {{.x = 0.25, .y = sample_scalar(type(), 2), .shrink = 2},
          sample_input(x, n, 1, extents.batch),
          sample_input(x, n, 1, extents.batch),
          runtime::Operand::without_memory(type(), n, n, extents.batch)};
}

// X has a heavy diagonal and y leans on the conjugate of x, so the denominator does not cancel.
KnownAnswer InverseUpdate::set_up(SelfTest& test) {
  const plan::Count n = inverse.shape.rows;
  const Pattern noise = old_pattern(inverse), down = left_pattern(x), lean(x, right_period, 0.125);
  const Values old = [=](plan::Count item, plan::Count row, plan::Count col) {
    return noise(item, row, col) + (row == col ? 2.0 * static_cast<double>(n + 4) : 0.0);
  };
  const Values across = [=](plan::Count item, plan::Count row, plan::Count) {
    return conj(down(item, row, 0)) + lean(item, row, 0);
  };
  test.supply(x, down);
  test.supply(y, across);
  test.supply(inverse, old);

  const auto value_of = [](Scalar scalar) { return Value(scalar.re, scalar.im); };
  const Value weight = value_of(factors.x) * value_of(factors.y);
  std::vector<Value> u(n * inverse.shape.batch), v(u.size());
  for (plan::Count item = 0; item < inverse.shape.batch; ++item) {
    Value denominator = 1;
    for (plan::Count i = 0; i < n; ++i) {
      for (plan::Count j = 0; j < n; ++j) {
        u[item * n + i] += weight * old(item, i, j) * down(item, j, 0);
        v[item * n + j] += across(item, i, 0) * old(item, i, j);
      }
      denominator += across(item, i, 0) * u[item * n + i];
    }
    for (plan::Count i = 0; i < n; ++i) u[item * n + i] /= denominator;
  }
  return {
      inverse,
      [=, shrink = value_of(factors.shrink)](plan::Count item, plan::Count row, plan::Count col) {
        return shrink * (old(item, row, col) - u[item * n + row] * v[item * n + col]);
      },
      elimination_slack};
}

}  // namespace cltile::fallback
