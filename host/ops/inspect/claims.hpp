// What verify mode expects of a result.
//
// A claim names the views to keep from before a call and the one that holds its result. Its
// `mistake` looks at one item of the batch, and describes what is wrong or returns nothing.
#pragma once

#include <array>
#include <span>
#include <string>

#include "host/ops/inspect/snapshot.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {

struct Evidence {
  const plan::Target& target;
  std::span<const Snapshot> before;
  const Snapshot& result;
  std::size_t item;
};

/// C = alpha·A·B + beta·C, on a part of C. The rest is unchanged.
struct ProductClaim {
  Scalar alpha;
  View a, b;
  Scalar beta;
  View c;
  Rank1Part part{};

  /// The claim of A += alpha·x·yᵀ. The vectors may be rows or columns.
  static ProductClaim rank1(Scalar alpha, const View& x, const View& y, const View& a,
                            Rank1Part part = {});

  std::array<View, 3> before() const;
  const View& result() const { return c; }
  std::string mistake(const Evidence& evidence) const;
};

/// X = A⁻¹, or else the mark of a singular matrix, which O(n²) work cannot dispute.
struct InverseClaim {
  View a, x;
  /// Whether that mark is the input itself instead of NaN.
  bool keeps_singular_input = false;

  std::array<View, 1> before() const { return {a}; }
  const View& result() const { return x; }
  std::string mistake(const Evidence& evidence) const;
};

/// A·X = B, with a small backward error. An X that is not finite is left to its report.
struct SolutionClaim {
  View a, b, x;

  std::array<View, 2> before() const { return {a, b}; }
  const View& result() const { return x; }
  std::string mistake(const Evidence& evidence) const;
};

/// The values fall, and their squares add up to those of A's elements. No O(n²) check is sharper.
struct SingularValuesClaim {
  View a, values;

  std::array<View, 1> before() const { return {a}; }
  const View& result() const { return values; }
  std::string mistake(const Evidence& evidence) const;
};

}  // namespace cltile::ops
