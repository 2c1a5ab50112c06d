#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"
#include "host/ops/elimination/self_test.hpp"

namespace cltile::fallback {

/// X, which is near A⁻¹, becomes A⁻¹.
struct Refinement {
  static constexpr std::string_view name = "refine";
  runtime::Operand a, x;

  Type type() const { return x.type; }
  Extents extents() const { return Inversion{a, x}.extents(); }
  Refinement resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
