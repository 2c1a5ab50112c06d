#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"

namespace cltile::fallback {

/// dots(i) = Σ A(i, j)·B(i, j)
struct RowDots {
  static constexpr std::string_view name = "row_dots";
  runtime::Operand a, b, dots;

  Type type() const { return dots.type; }
  Extents extents() const { return extents_of(a); }
  RowDots resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
