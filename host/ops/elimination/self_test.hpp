#pragma once

#include <bit>
#include <string_view>

#include "host/fallback/patterns.hpp"

namespace cltile::fallback {

// I + u·vᴴ, where v is small enough to keep it well conditioned. Sherman and Morrison's formula
// gives its inverse. If it is definite, v is a multiple of u. Otherwise its rows are rotated, so
// that every step of an elimination must pivot.
class InvertibleMatrix {
 public:
  InvertibleMatrix(const runtime::Operand& a, bool definite)
      : n_(a.shape.rows),
        rotation_(definite ? 0 : 1),
        u_(left_pattern(a)),
        v_(a, definite ? left_period : right_period,
           1.0 / 128 / static_cast<double>(std::bit_ceil<std::uint64_t>(n_))),
        denominators_(a.shape.batch, 1) {
    for (plan::Count item = 0; item < a.shape.batch; ++item) {
      for (plan::Count i = 0; i < n_; ++i) denominators_[item] += outer(item, i, i);
    }
  }

  Value operator()(plan::Count item, plan::Count row, plan::Count col) const {
    const plan::Count unrotated = (row + rotation_) % n_;
    return (unrotated == col ? 1.0 : 0.0) + outer(item, unrotated, col);
  }
  Value inverse(plan::Count item, plan::Count row, plan::Count col) const {
    const plan::Count unrotated = (col + rotation_) % n_;
    return (row == unrotated ? 1.0 : 0.0) - outer(item, row, unrotated) / denominators_[item];
  }

 private:
  Value outer(plan::Count item, plan::Count row, plan::Count col) const {
    return u_(item, row, 0) * conj(v_(item, col, 0));
  }

  plan::Count n_, rotation_;
  Pattern u_, v_;
  std::vector<Value> denominators_;
};

/// X = A⁻¹
struct Inversion {
  static constexpr std::string_view name = "invert";
  runtime::Operand a, x;
  bool definite = false;

  Type type() const { return x.type; }
  Extents extents() const;
  Inversion resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

/// X = A⁻¹·B
struct Solution {
  static constexpr std::string_view name = "solve";
  runtime::Operand a, b, x;
  bool definite = false;

  Type type() const { return x.type; }
  Extents extents() const;
  Solution resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
