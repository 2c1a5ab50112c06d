#include "host/ops/add/self_test.hpp"

namespace cltile::fallback {

// One kernel takes every layout, so the sample has one input that is gathered and one that is not.
Sum Sum::resized(const Extents& extents) const {
  const auto [rows, cols, depth, batch] = extents;
  const auto packed = runtime::Operand::without_memory(type(), rows, cols, batch);
  const auto across = runtime::Operand::without_memory(type(), cols, rows, batch).transposed();
  return {sample_scalar(type(), 2), packed, sample_scalar(type(), -3), across.conjugated(), packed};
}

KnownAnswer Sum::set_up(SelfTest& test) {
  const Pattern left = left_pattern(a);
  const Pattern right(b, right_period);
  test.supply(a, left);
  test.supply(b, right);
  test.supply(c, old_pattern(c));
  return {c, [=, *this](plan::Count item, plan::Count row, plan::Count col) {
            return Value(alpha.re, alpha.im) * left(item, row, col) +
                   Value(beta.re, beta.im) * right(item, row, col);
          }};
}

}  // namespace cltile::fallback
