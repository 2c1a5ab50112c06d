// Checks singular values by their order and by the Frobenius norm, which reflections keep.
#include <fmt/core.h>

#include <cmath>

#include "host/inspect/rounding.hpp"
#include "host/ops/svd/verify.hpp"

namespace cltile::ops {
namespace {

// Squares would overflow or underflow where a long double is only a double.
WideReal frobenius_norm(const Snapshot& matrix, std::size_t item) {
  WideReal norm = 0;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    WideReal row = 0;
    for (std::size_t j = 0; j < matrix.cols(); ++j) {
      row = std::hypot(row, std::abs(Wide(matrix(item, i, j))));
    }
    norm = std::hypot(norm, row);
  }
  return norm;
}

}  // namespace

std::string SingularValuesPostcondition::check(const Snapshots& snapshots) const {
  const Rounding rounding(snapshots.target, a.type());
  const WideReal expected = frobenius_norm(snapshots.before[0], snapshots.item);
  if (!(expected < rounding.largest)) return {};
  const auto sides = static_cast<WideReal>(a.rows() + a.cols() + 8);
  const WideReal bound = sides * (rounding.step * expected + sides * rounding.underflow);

  const auto value = [&](std::size_t i) { return snapshots.result(snapshots.item, i, 0).real(); };
  for (std::size_t i = 1; i < values.rows(); ++i) {
    if (value(i) > value(i - 1) + bound)
      return fmt::format("value {} exceeds the one before it", i);
  }
  const WideReal found = frobenius_norm(snapshots.result, snapshots.item);
  if (std::abs(found - expected) <= bound) return {};
  return fmt::format("the values have the norm {:.9g}, but the elements have {:.9g} ± {:.2g}",
                     found, expected, bound);
}

}  // namespace cltile::ops
