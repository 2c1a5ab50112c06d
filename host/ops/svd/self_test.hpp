#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"

namespace cltile::fallback {

/// The singular values of an A that is at least as tall as it is wide.
struct Spectrum {
  static constexpr std::string_view name = "singular_values";
  runtime::Operand a, values;

  Type type() const { return a.type; }
  Extents extents() const;
  Spectrum resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
