#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"

namespace cltile::fallback {

/// The scalars of abi/update_inverse.h.
struct UpdateFactors {
  Scalar x = 1, y = 1, shrink = 1;
};

/// X = shrink·(X − X·x·yᵀ·X / (1 + yᵀ·X·x)), for x and y times their factors.
struct InverseUpdate {
  static constexpr std::string_view name = "update_inverse";
  UpdateFactors factors;
  runtime::Operand x, y, inverse;

  Type type() const { return inverse.type; }
  Extents extents() const { return {inverse.shape.rows, 0, 0, inverse.shape.batch}; }
  InverseUpdate resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
