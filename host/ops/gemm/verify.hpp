#pragma once

#include "host/inspect/postcondition.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {

/// C = alpha·A·B + beta·C, on a part of C. The rest is unchanged.
struct ProductPostcondition {
  Scalar alpha;
  View a, b;
  Scalar beta;
  View c;
  Coverage part{};

  /// The postcondition of A += alpha·x·yᵀ. The vectors may be rows or columns.
  static ProductPostcondition rank1(Scalar alpha, const View& x, const View& y, const View& a,
                                    Coverage part = {});

  std::array<View, 3> before() const;
  const View& result() const { return c; }
  std::string check(const Snapshots& snapshots) const;
};

}  // namespace cltile::ops
