// An alpha or beta below the normal numbers of its arithmetic would lose digits there, or become
// zero. It is therefore doubled until it is normal, and an operand is halved as often.
#pragma once

#include <algorithm>
#include <cmath>

#include "host/plan/elements.hpp"

namespace cltile::plan {

/// Zero for all but tiny values. A part that is negligible beside the other may stay tiny.
inline int doublings_to_normal(Scalar value, Type type) {
  const auto format = format_of(computed_type(type));
  const auto [smaller, larger] = std::minmax({std::abs(value.re), std::abs(value.im)});
  const double least =
      smaller > 0 && std::ldexp(smaller, format.digits) > larger ? smaller : larger;
  const bool is_tiny = least > 0 && least < format.least_normal && !std::isnan(value.re + value.im);
  return is_tiny ? std::ilogb(format.least_normal) - std::ilogb(least) : 0;
}

inline Scalar doubled(Scalar value, int times) {
  return {std::ldexp(value.re, times), std::ldexp(value.im, times)};
}

}  // namespace cltile::plan
