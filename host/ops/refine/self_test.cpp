#include "host/ops/refine/self_test.hpp"

namespace cltile::fallback {

Refinement Refinement::resized(const Extents& extents) const {
  const Inversion inversion = Inversion{a, x}.resized(extents);
  return {inversion.a, inversion.x};
}

KnownAnswer Refinement::set_up(SelfTest& test) {
  const InvertibleMatrix matrix(a, false);
  test.supply(a, matrix);
  test.supply(x, [&](plan::Count item, plan::Count row, plan::Count col) {
    return matrix.inverse(item, row, col) * (1 + 0x1p-8 * static_cast<double>(1 + (row + col) % 3));
  });
  return {x, std::bind_front(&InvertibleMatrix::inverse, matrix), elimination_slack};
}

}  // namespace cltile::fallback
