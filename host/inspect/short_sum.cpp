#include "host/inspect/short_sum.hpp"

#include <fmt/core.h>

#include "host/inspect/spelling.hpp"

namespace cltile::ops {

void ShortSum::add(Wide left, Wide right) {
  sum_ += left * right;
  products_ += magnitude(left) * magnitude(right);
  factors_ += magnitude(left) + magnitude(right);
  ++terms_;
}

std::string ShortSum::check(const Snapshots& snapshots, const Rounding& rounding, std::size_t row,
                            std::size_t col) const {
  const Type type = snapshots.result.type();
  const auto format = format_of(type);
  WideReal bound = std::expm1((terms_ + 2) * rounding.step) * products_ +
                   2 * rounding.underflow * (4 * terms_ + factors_);
  if (is_storage_only(type)) {
    bound += std::ldexp(magnitude(sum_) + format.least_normal, 1 - format.digits);
  }
  const Wide actual = snapshots.result(snapshots.item, row, col);
  const bool may_overflow =
      !(products_ < rounding.largest / 2 && magnitude(sum_) + bound < format.largest);
  if (!is_finite(sum_) || (is_finite(actual) ? magnitude(actual - sum_) <= bound : may_overflow)) {
    return {};
  }
  return wrong_element(snapshots, row, col, sum_, bound);
}

std::string wrong_element(const Snapshots& snapshots, std::size_t row, std::size_t col,
                          Wide expected, WideReal bound) {
  const Snapshot& result = snapshots.result;
  return fmt::format("element ({}, {}) is {}, but should be {} ± {:.2g}", row, col,
                     spell(result(snapshots.item, row, col), result.type()),
                     spell(std::complex<double>(expected), result.type()), bound);
}

}  // namespace cltile::ops
