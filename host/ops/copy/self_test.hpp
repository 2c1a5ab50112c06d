#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"

namespace cltile::fallback {

struct Copy {
  static constexpr std::string_view name = "copy";
  runtime::Operand from, to;

  Type type() const { return to.type; }
  Extents extents() const;
  Copy resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

struct Fill {
  static constexpr std::string_view name = "fill";
  Scalar diagonal, elsewhere;
  runtime::Operand a;

  Type type() const { return a.type; }
  Extents extents() const;
  Fill resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
