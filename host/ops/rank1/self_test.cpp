#include "host/ops/rank1/self_test.hpp"

namespace cltile::fallback {

Extents Update::extents() const {
  Extents extents = extents_of(a);
  if (region != plan::Region::whole) extents.cols = 0;  // which follows the rows
  return extents;
}

Update Update::resized(Extents extents) const {
  if (region != plan::Region::whole) extents.cols = extents.rows;
  return {sample_scalar(type(), 2),
          sample_input(x, extents.rows, 1, extents.batch),
          sample_input(y, extents.cols, 1, extents.batch),
          sample_output(a, extents),
          region,
          real_diagonal};
}

KnownAnswer Update::set_up(SelfTest& test) {
  const Pattern down = left_pattern(x);
  const Pattern across(y, right_period);
  const Pattern old = old_pattern(a);
  test.supply(x, down);
  test.supply(y, across);
  test.supply(a, old);
  return {a, [=, *this](plan::Count item, plan::Count row, plan::Count col) {
            Value value = old(item, row, col);
            if (region == plan::Region::upper && row > col) return value;
            if (region == plan::Region::lower && row < col) return value;
            value += Value(alpha.re, alpha.im) * down(item, row, 0) * across(item, col, 0);
            return real_diagonal && row == col ? Value(value.real()) : value;
          }};
}

}  // namespace cltile::fallback
