#include "host/fallback/problems.hpp"

#include <algorithm>
#include <bit>

namespace cltile::fallback {
namespace {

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

// For double, the values have more digits than a float holds.
Pattern left_pattern(const runtime::Operand& operand) {
  return {operand, left_period, real_type(operand.type) == Type::float64 ? 1 + 0x1p-30 : 1};
}

// I + u·vᵀ with its rows rotated, so that every step of an elimination must pivot. v is small
// enough to keep it well conditioned, and Sherman and Morrison's formula gives its inverse.
class RotatedMatrix {
 public:
  explicit RotatedMatrix(const runtime::Operand& a)
      : n_(a.shape.rows),
        u_(left_pattern(a)),
        v_(a, right_period, 1.0 / 128 / static_cast<double>(std::bit_ceil<std::uint64_t>(n_))),
        denominators_(a.shape.batch, 1) {
    for (plan::Count item = 0; item < a.shape.batch; ++item) {
      for (plan::Count i = 0; i < n_; ++i) denominators_[item] += outer(item, i, i);
    }
  }

  Value operator()(plan::Count item, plan::Count row, plan::Count col) const {
    const plan::Count unrotated = (row + 1) % n_;
    return (unrotated == col ? 1.0 : 0.0) + outer(item, unrotated, col);
  }
  Value inverse(plan::Count item, plan::Count row, plan::Count col) const {
    const plan::Count unrotated = (col + 1) % n_;
    return (row == unrotated ? 1.0 : 0.0) - outer(item, row, unrotated) / denominators_[item];
  }

 private:
  Value outer(plan::Count item, plan::Count row, plan::Count col) const {
    return u_(item, row, 0) * v_(item, col, 0);
  }

  plan::Count n_;
  Pattern u_, v_;
  std::vector<Value> denominators_;
};

// An elimination rounds, where the other samples are exact.
constexpr double elimination_slack = 4;

Value sample_scalar(Type type, double real) { return {real, is_complex(type) ? 1.0 : 0.0}; }

Extents extents_of(const runtime::Operand& output, plan::Count depth = 0) {
  return {output.shape.rows, output.shape.cols, depth, output.shape.batch};
}

}  // namespace

Extents Product::extents() const { return extents_of(c, a.shape.cols); }

Product Product::resized(const Extents& extents) const {
  return {sample_scalar(type(), 2), sample_input(a, extents.rows, extents.depth, extents.batch),
          sample_input(b, extents.depth, extents.cols, extents.batch), sample_scalar(type(), -3),
          sample_output(c, extents)};
}

Answer Product::pose(Trial& trial) {
  const Pattern left = left_pattern(a);
  const Pattern right(b, right_period);
  const Pattern old(c, output_period);
  trial.supply(a, left);
  trial.supply(b, right);
  trial.supply(c, old);
  // A has few distinct rows and B few distinct columns, so each sum is worked out once.
  std::vector<std::optional<Value>> sums(left_period * right_period);
  return {c, [=, *this](plan::Count item, plan::Count row, plan::Count col) mutable {
            auto& sum = sums[left.phase(item, row, 0) * right_period + right.phase(item, 0, col)];
            if (!sum) {
              sum = 0;
              for (plan::Count p = 0; p < a.shape.cols % (left_period * right_period); ++p) {
                *sum += left(item, row, p) * right(item, p, col);
              }
            }
            return Value(alpha.re, alpha.im) * *sum + Value(beta.re, beta.im) * old(item, row, col);
          }};
}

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

Answer Update::pose(Trial& trial) {
  const Pattern down = left_pattern(x);
  const Pattern across(y, right_period);
  const Pattern old(a, output_period);
  trial.supply(x, down);
  trial.supply(y, across);
  trial.supply(a, old);
  return {a, [=, *this](plan::Count item, plan::Count row, plan::Count col) {
            Value value = old(item, row, col);
            if (region == plan::Region::upper && row > col) return value;
            if (region == plan::Region::lower && row < col) return value;
            value += Value(alpha.re, alpha.im) * down(item, row, 0) * across(item, col, 0);
            return real_diagonal && row == col ? Value(value.real()) : value;
          }};
}

Extents Inversion::extents() const { return {.rows = x.shape.rows, .batch = x.shape.batch}; }

Inversion Inversion::resized(const Extents& extents) const {
  return {sample_input(a, extents.rows, extents.rows, extents.batch),
          sample_input(x, extents.rows, extents.rows, extents.batch)};
}

Answer Inversion::pose(Trial& trial) {
  const RotatedMatrix matrix(a);
  trial.supply(a, matrix);
  trial.supply(x, Pattern(x, output_period));
  return {x, std::bind_front(&RotatedMatrix::inverse, matrix), elimination_slack};
}

Refinement Refinement::resized(const Extents& extents) const {
  const Inversion inversion = Inversion{a, x}.resized(extents);
  return {inversion.a, inversion.x};
}

Answer Refinement::pose(Trial& trial) {
  const RotatedMatrix matrix(a);
  trial.supply(a, matrix);
  trial.supply(x, [&](plan::Count item, plan::Count row, plan::Count col) {
    return matrix.inverse(item, row, col) * (1 + 0x1p-8 * static_cast<double>(1 + (row + col) % 3));
  });
  return {x, std::bind_front(&RotatedMatrix::inverse, matrix), elimination_slack};
}

// A solve with no right-hand side still runs the kernels, so its sample has one.
Extents Solution::extents() const {
  return {.rows = x.shape.rows, .cols = std::max(x.shape.cols, 1), .batch = x.shape.batch};
}

Solution Solution::resized(const Extents& extents) const {
  const auto tight = plan::Shape::column_major(extents.rows, extents.cols, extents.batch);
  return {sample_input(a, extents.rows, extents.rows, extents.batch),
          {nullptr, type(), tight},
          {nullptr, type(), tight}};
}

// B is made of columns of the identity, so X is made of columns of the inverse.
Answer Solution::pose(Trial& trial) {
  const plan::Count n = a.shape.rows;
  const RotatedMatrix matrix(a);
  trial.supply(a, matrix);
  trial.supply(b, [&](plan::Count, plan::Count row, plan::Count col) {
    return Value(row == 3 * col % n ? 1 : 0);
  });
  trial.supply(x, Pattern(x, output_period));
  const auto expected = [=](plan::Count item, plan::Count row, plan::Count col) {
    return matrix.inverse(item, row, 3 * col % n);
  };
  return {x, expected, elimination_slack};
}

Extents Spectrum::extents() const { return extents_of(a); }

Spectrum Spectrum::resized(const Extents& extents) const {
  return {sample_input(a, std::max(extents.rows, extents.cols), extents.cols, extents.batch),
          {nullptr, values.type, plan::Shape::column_major(extents.cols, 1, extents.batch)}};
}

// A is a reflection with its columns scaled, and those scales are its singular values.
Answer Spectrum::pose(Trial& trial) {
  const auto scale = [n = a.shape.cols](plan::Count col) { return static_cast<double>(n - col); };
  const Pattern u = left_pattern(a);
  double square = 0;
  for (plan::Count row = 0; row < a.shape.rows; ++row) square += norm(u(0, row, 0));
  trial.supply(a, [&](plan::Count, plan::Count row, plan::Count col) {
    return ((row == col ? 1.0 : 0.0) - 2 / square * u(0, row, 0) * conj(u(0, col, 0))) * scale(col);
  });
  trial.supply(values, Pattern(values, output_period));
  return {values, [=](plan::Count, plan::Count row, plan::Count) { return Value(scale(row)); },
          elimination_slack};
}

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
