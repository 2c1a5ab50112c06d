#pragma once

#include "host/inspect/postcondition.hpp"

namespace cltile::ops {

/// X = A⁻¹, or else the mark of a singular matrix, which O(n²) work cannot dispute.
struct InversePostcondition {
  View a, x;
  /// Whether that mark is the input itself instead of NaN.
  bool keeps_singular_input = false;

  std::array<View, 1> before() const { return {a}; }
  const View& result() const { return x; }
  std::string check(const Snapshots& snapshots) const;
};

/// A·X = B, with a small backward error. An X that is not finite is left to its report.
struct SolutionPostcondition {
  View a, b, x;

  std::array<View, 2> before() const { return {a, b}; }
  const View& result() const { return x; }
  std::string check(const Snapshots& snapshots) const;
};

}  // namespace cltile::ops
