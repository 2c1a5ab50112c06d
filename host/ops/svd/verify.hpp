#pragma once

#include "host/inspect/postcondition.hpp"

namespace cltile::ops {

/// The values fall, and their squares add up to those of A's elements. No O(n²) check is sharper.
struct SingularValuesPostcondition {
  View a, values;

  std::array<View, 1> before() const { return {a}; }
  const View& result() const { return values; }
  std::string check(const Snapshots& snapshots) const;
};

}  // namespace cltile::ops
