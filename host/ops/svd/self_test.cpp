#include "host/ops/svd/self_test.hpp"

#include <algorithm>

namespace cltile::fallback {

Extents Spectrum::extents() const { return extents_of(a); }

Spectrum Spectrum::resized(const Extents& extents) const {
  return {sample_input(a, std::max(extents.rows, extents.cols), extents.cols, extents.batch),
          {nullptr, values.type, plan::Shape::column_major(extents.cols, 1, extents.batch)}};
}

// A is a reflection with its columns scaled, and those scales are its singular values.
KnownAnswer Spectrum::set_up(SelfTest& test) {
  const auto scale = [n = a.shape.cols](plan::Count col) { return static_cast<double>(n - col); };
  const Pattern u = left_pattern(a);
  double square = 0;
  for (plan::Count row = 0; row < a.shape.rows; ++row) square += norm(u(0, row, 0));
  test.supply(a, [&](plan::Count, plan::Count row, plan::Count col) {
    return ((row == col ? 1.0 : 0.0) - 2 / square * u(0, row, 0) * conj(u(0, col, 0))) * scale(col);
  });
  test.supply(values, Pattern(values, output_period));
  return {values, [=](plan::Count, plan::Count row, plan::Count) { return Value(scale(row)); },
          elimination_slack};
}

}  // namespace cltile::fallback
