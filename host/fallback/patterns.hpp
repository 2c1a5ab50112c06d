// Values for the operands of self-tests.
#pragma once

#include "host/fallback/self_test.hpp"

namespace cltile::fallback {

// Small integers that repeat with a prime period, and sum to zero over it along any line. Sums of
// products of two such patterns therefore stay small, and are exact in every type.
class Pattern {
 public:
  Pattern(const runtime::Operand& operand, plan::Count period, double scale = 1)
      : period_(period),
        item_step_(operand.shape.batch_step == 0 ? 0 : 5),
        real_scale_(scale),
        imaginary_scale_(is_complex(operand.type) ? scale : 0) {}

  /// Decides the element, and with it the rest of its row and column.
  plan::Count phase(plan::Count item, plan::Count row, plan::Count col) const {
    return (row + 3 * col + item_step_ * item + 1) % period_;
  }
  Value operator()(plan::Count item, plan::Count row, plan::Count col) const {
    const plan::Count at = phase(item, row, col);
    return {real_scale_ * centred(at), imaginary_scale_ * centred(2 * at + 1)};
  }

 private:
  double centred(plan::Count number) const {
    const plan::Count value = number % period_ - period_ / 2;
    return static_cast<double>(value);
  }

  plan::Count period_, item_step_;
  double real_scale_, imaginary_scale_;
};

constexpr plan::Count left_period = 11;
constexpr plan::Count right_period = 13;
constexpr plan::Count output_period = 7;

// Gives values more digits than the next narrower type holds. A double's first 24 are dense: small
// multiples of those are inexact in float, so emulation that loses a product's error goes wrong.
inline double full_digits(Type type) {
  if (is_storage_only(type)) return 1;
  return real_type(type) == Type::float64 ? 0x1.00155558p0 : 0x1.001p0;
}

inline Pattern left_pattern(const runtime::Operand& operand) {
  return {operand, left_period, full_digits(operand.type)};
}

/// An output's values before the operation.
inline Pattern old_pattern(const runtime::Operand& operand) {
  return {operand, output_period, full_digits(operand.type)};
}

// An elimination rounds, where the other samples are exact.
constexpr double elimination_slack = 4;

inline Value sample_scalar(Type type, double real) { return {real, is_complex(type) ? 1.0 : 0.0}; }

inline Extents extents_of(const runtime::Operand& output, plan::Count depth = 0) {
  return {output.shape.rows, output.shape.cols, depth, output.shape.batch};
}

}  // namespace cltile::fallback
