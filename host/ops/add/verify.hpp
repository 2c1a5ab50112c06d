#pragma once

#include "host/inspect/postcondition.hpp"

namespace cltile::ops {

/// C = alpha·A + beta·B, in every element.
struct SumPostcondition {
  Scalar alpha;
  View a;
  Scalar beta;
  View b, c;

  std::array<View, 2> before() const { return {if_read(alpha, a), if_read(beta, b)}; }
  const View& result() const { return c; }
  std::string check(const Snapshots& snapshots) const;
};

}  // namespace cltile::ops
