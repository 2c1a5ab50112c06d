#include "host/ops/copy/self_test.hpp"

namespace cltile::fallback {

Extents Copy::extents() const { return extents_of(to); }

Copy Copy::resized(const Extents& extents) const {
  return {sample_input(from, extents.rows, extents.cols, extents.batch),
          sample_output(to, extents)};
}

Answer Copy::pose(Trial& trial) {
  const Pattern values = left_pattern(from);
  trial.supply(from, values);
  trial.supply(to, Pattern(to, output_period));
  return {to, values};
}

Extents Fill::extents() const { return extents_of(a); }

Fill Fill::resized(const Extents& extents) const {
  return {sample_scalar(type(), 5), sample_scalar(type(), -4), sample_output(a, extents)};
}

Answer Fill::pose(Trial& trial) {
  trial.supply(a, Pattern(a, output_period));
  return {a, [*this](plan::Count, plan::Count row, plan::Count col) {
            const Scalar value = row == col ? diagonal : elsewhere;
            return Value(value.re, value.im);
          }};
}

}  // namespace cltile::fallback
