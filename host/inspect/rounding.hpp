// What a device's arithmetic may lose, and the wider arithmetic that the host checks it in.
#pragma once

#include <cmath>
#include <complex>
#include <limits>
#include <random>
#include <vector>

#include "host/plan/target.hpp"

namespace cltile::ops {

using WideReal = long double;
using Wide = std::complex<WideReal>;

/// Between the modulus and √2 times it, without a square root.
inline WideReal magnitude(Wide value) { return std::abs(value.real()) + std::abs(value.imag()); }

/// For the float, double or pair of floats that a type is computed in.
struct Rounding {
  /// The relative error of a multiply-add. It is twice the unit roundoff for each real product,
  /// which leaves room for the host's own rounding.
  WideReal step;
  /// What one underflow may lose, in an operand as well as in a result.
  WideReal underflow;
  WideReal largest;

  Rounding(const plan::Target& target, Type type) {
    const auto format = format_of(computed_type(type));
    const bool flushes = target.flush_denormals || !target.arithmetic(type).denormals;
    const WideReal epsilon = std::ldexp(1.0, 1 - format.digits);
    step = (target.emulates(type) ? 0x1p-43 : epsilon) * (is_complex(type) ? 2 : 1);
    underflow = format.least_normal * (flushes ? 1 : epsilon);
    largest = format.largest;
  }
};

/// Weights between 0.5 and 1 in size, with random signs. The same in every run.
inline std::vector<Wide> probe_vector(std::size_t size) {
  std::minstd_rand random;
  std::uniform_real_distribution<double> draw(-0.5, 0.5);
  std::vector<Wide> weights(size);
  for (Wide& weight : weights) {
    const double drawn = draw(random);
    weight = drawn + std::copysign(0.5, drawn);
  }
  return weights;
}

}  // namespace cltile::ops
