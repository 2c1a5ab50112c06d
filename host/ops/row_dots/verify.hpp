#pragma once

#include "host/inspect/postcondition.hpp"

namespace cltile::ops {

/// Each of the dots, which are a column, is that row of A times that row of B.
struct RowDotsPostcondition {
  View a, b, dots;

  std::array<View, 2> before() const { return {a, b}; }
  const View& result() const { return dots; }
  std::string check(const Snapshots& snapshots) const;
};

}  // namespace cltile::ops
