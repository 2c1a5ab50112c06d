#include "host/ops/row_dots/self_test.hpp"

namespace cltile::fallback {

RowDots RowDots::resized(const Extents& extents) const {
  const auto [rows, cols, depth, batch] = extents;
  return {sample_input(a, rows, cols, batch), sample_input(b, rows, cols, batch),
          runtime::Operand::without_memory(type(), rows, 1, batch)};
}

KnownAnswer RowDots::set_up(SelfTest& test) {
  const Pattern left = left_pattern(a);
  const Pattern right(b, right_period);
  test.supply(a, left);
  test.supply(b, right);
  test.supply(dots, old_pattern(dots));
  return {dots, [=, cols = a.shape.cols](plan::Count item, plan::Count row, plan::Count) {
            Value sum = 0;
            for (int col = 0; col < cols; ++col)
              sum += left(item, row, col) * right(item, row, col);
            return sum;
          }};
}

}  // namespace cltile::fallback
