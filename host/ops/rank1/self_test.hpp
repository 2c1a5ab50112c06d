#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"
#include "host/ops/rank1/plan.hpp"

namespace cltile::fallback {

/// A += alpha·x·yᵀ
struct Update {
  static constexpr std::string_view name = "rank1_update";
  Scalar alpha;
  runtime::Operand x, y, a;
  plan::Region region;
  bool real_diagonal;

  Type type() const { return a.type; }
  Extents extents() const;
  Update resized(Extents extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
