// Three ways to hand over a small matrix, each of which runs other kernels.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/plan/target.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {

constexpr long double nan = std::numeric_limits<long double>::quiet_NaN();
constexpr long double infinity = std::numeric_limits<long double>::infinity();

struct Setting {
  std::size_t n;  // at least; the rest is the identity
  std::size_t batch;
};
constexpr Setting settings[] = {{17, 1}, {0, 17}, {290, 1}};

/// Such a device refuses a large matrix that needs refinement, as a nearly singular one does.
inline bool cuts_loops_short() { return plan::loop_limit_of(shared_context().facts()) > 0; }

/// On a GPU each class of small sizes has a program of its own, so complex types try only a few.
inline bool is_worth_building(std::size_t n, Type type) {
  return !is_complex(type) || tests_everything() || n <= 4 || (n > 8 && n <= 16) || n > 128;
}

inline HostMatrix in_corner(const HostMatrix& corner, std::size_t n) {
  HostMatrix a = identity(std::max(n, corner.rows()));
  for (std::size_t i = 0; i < corner.rows(); ++i) {
    for (std::size_t j = 0; j < corner.cols(); ++j) a(i, j) = corner(i, j);
  }
  return a;
}

inline bool is_all_nan(const HostMatrix& a) {
  return std::all_of(a.begin(), a.end(), [](Number x) { return std::isnan(x.real()); });
}

}  // namespace cltile::test
