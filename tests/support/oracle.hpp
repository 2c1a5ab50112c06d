// Inverses and solutions to long double's last bits, for conditions up to about 10¹⁷.
#pragma once

#include "tests/support/host_matrix.hpp"

namespace cltile::test {

/// Refines inverse·b, with residuals in twice long double's digits.
HostMatrix true_solution(const HostMatrix& a, const HostMatrix& inverse, const HostMatrix& b);
HostMatrix true_inverse(const HostMatrix& a);

/// diag(rows)·A·diag(cols)
HostMatrix scaled(HostMatrix a, const std::vector<long double>& rows,
                  const std::vector<long double>& cols);

}  // namespace cltile::test
