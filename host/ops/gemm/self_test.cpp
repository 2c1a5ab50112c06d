#include "host/ops/gemm/self_test.hpp"

namespace cltile::fallback {

Extents Product::extents() const { return extents_of(c, a.shape.cols); }

Product Product::resized(const Extents& extents) const {
  return {sample_scalar(type(), 2), sample_input(a, extents.rows, extents.depth, extents.batch),
          sample_input(b, extents.depth, extents.cols, extents.batch), sample_scalar(type(), -3),
          sample_output(c, extents)};
}

KnownAnswer Product::set_up(SelfTest& test, plan::GemmPart computed) {
  const Pattern left = left_pattern(a);
  const Pattern right(b, right_period);
  const Pattern old = old_pattern(c);
  // Some halves of each operand are subnormal, which a matrix engine must not take for zeros.
  const auto scales = type() == Type::float16 ? std::array{0x1p-15, 0x1p13} : std::array{1.0, 1.0};
  // The first term counts twice, or a k of whole periods would make every sum zero.
  test.supply(a, [&](plan::Count item, plan::Count row, plan::Count col) {
    return left(item, row, col) * (col == 0 ? 2.0 : 1.0) * scales.at(col % 2);
  });
  test.supply(b, [&](plan::Count item, plan::Count row, plan::Count col) {
    return right(item, row, col) * scales.at(1 - row % 2);
  });
  test.supply(c, old);
  // A has few distinct rows and B few distinct columns, so each sum is worked out once.
  std::vector<std::optional<Value>> sums(left_period * right_period);
  return {c, [=, *this, coverage = computed.coverage, mirror = computed.mirror](
                 plan::Count item, plan::Count row, plan::Count col) mutable {
            const Value before = old(item, row, col);
            const bool is_outside = !plan::contains(coverage.region, row, col);
            if (is_outside && mirror == plan::Mirror::no_mirror) return before;
            if (is_outside) std::swap(row, col);
            auto& sum = sums[left.phase(item, row, 0) * right_period + right.phase(item, 0, col)];
            if (!sum) {
              sum = a.empty() ? 0 : left(item, row, 0) * right(item, 0, col);
              for (plan::Count p = 0; p < a.shape.cols % (left_period * right_period); ++p) {
                *sum += left(item, row, p) * right(item, p, col);
              }
            }
            const Value factor = Value(alpha.re, alpha.im) * scales[0] * scales[1];
            const Value weight(beta.re, beta.im);
            if (row == col && coverage.real_diagonal != 0) {
              return Value((factor * sum->real() + weight * before.real()).real());
            }
            const bool conjugates = mirror == plan::Mirror::mirror_adjoint;
            const Value own = row == col ? sum->real() : is_outside ? conj(*sum) : *sum;
            return factor * (conjugates ? own : *sum) + weight * before;
          }};
}

Extents PartialProduct::extents() const {
  Extents extents = Product::extents();
  if (computed.coverage.region != plan::Region::whole) extents.cols = 0;  // which follows the rows
  return extents;
}

PartialProduct PartialProduct::resized(Extents extents) const {
  if (computed.coverage.region != plan::Region::whole) extents.cols = extents.rows;
  return {Product::resized(extents), computed};
}

}  // namespace cltile::fallback
