#include "host/ops/copy/self_test.hpp"

namespace cltile::fallback {

Extents Copy::extents() const { return extents_of(to); }

Copy Copy::resized(const Extents& extents) const {
  return {sample_input(from, extents.rows, extents.cols, extents.batch),
          sample_output(to, extents)};
}

KnownAnswer Copy::set_up(SelfTest& test) {
  const Pattern values = left_pattern(from);
  test.supply(from, values);
  test.supply(to, Pattern(to, output_period));
  return {to, values};
}

Extents Fill::extents() const { return extents_of(a); }

Fill Fill::resized(const Extents& extents) const {
  return {sample_scalar(type(), 5), sample_scalar(type(), -4), sample_output(a, extents)};
}

KnownAnswer Fill::set_up(SelfTest& test) {
  test.supply(a, Pattern(a, output_period));
  return {a, [*this](plan::Count, plan::Count row, plan::Count col) {
            const Scalar value = row == col ? diagonal : elsewhere;
            return Value(value.re, value.im);
          }};
}

}  // namespace cltile::fallback
