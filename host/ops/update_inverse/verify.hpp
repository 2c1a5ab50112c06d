#pragma once

#include "host/inspect/postcondition.hpp"

namespace cltile::ops {

/// Every element follows the Sherman–Morrison formula. x and y are columns.
struct InverseUpdatePostcondition {
  Scalar alpha;
  View x, y;
  Scalar beta;
  View inverse;

  std::array<View, 3> before() const { return {if_read(alpha, x), if_read(alpha, y), inverse}; }
  const View& result() const { return inverse; }
  std::string check(const Snapshots& snapshots) const;
};

}  // namespace cltile::ops
