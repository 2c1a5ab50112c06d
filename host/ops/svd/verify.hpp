#pragma once

#include "host/inspect/claims.hpp"

namespace cltile::ops {

/// The values fall, and their squares add up to those of A's elements. No O(n²) check is sharper.
struct SingularValuesClaim {
  View a, values;

  std::array<View, 1> before() const { return {a}; }
  const View& result() const { return values; }
  std::string mistake(const Evidence& evidence) const;
};

}  // namespace cltile::ops
