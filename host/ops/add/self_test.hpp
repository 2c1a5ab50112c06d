#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"
#include "host/plan/coverage.hpp"

namespace cltile::fallback {

/// C = alpha·A + beta·B
struct Sum {
  static constexpr std::string_view name = "add";
  Scalar alpha;
  runtime::Operand a;
  Scalar beta;
  runtime::Operand b, c;
  plan::Coverage coverage{};

  Type type() const { return c.type; }
  Extents extents() const { return extents_of(c); }
  Sum resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
