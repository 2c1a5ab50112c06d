// Square matrices with the structure that random ones lack.
#pragma once

#include <optional>

#include "tests/support/host_matrix.hpp"

namespace cltile::test {

HostMatrix hilbert(std::size_t n);
/// 1 on the diagonal and in the last column, and -1 below. Its pivots grow to 2ⁿ⁻¹.
HostMatrix wilkinson(std::size_t n);
/// The powers 0 to n - 1 of each node, in a row.
HostMatrix vandermonde(const std::vector<long double>& nodes);
/// exp(-‖pᵢ - pⱼ‖² / width) for random points of the unit cube, plus `ridge` on the diagonal.
HostMatrix gaussian_kernel(Random& random, std::size_t n, long double width, long double ridge);

struct Structured {
  const char* kind;
  HostMatrix matrix;
  /// None for a matrix that is exactly singular.
  std::optional<HostMatrix> inverse;
};

/// One of many kinds, with entries that `type` holds exactly.
Structured structured_matrix(Random& random, Type type, std::size_t n);

}  // namespace cltile::test
