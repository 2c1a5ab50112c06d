#include "tools/formats/host_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "tools/formats/error.hpp"
#include "tools/formats/number.hpp"

namespace cltile::formats {

void check_dimensions(std::size_t count) {
  if (count <= 3) return;
  throw ContentError("the array has {} dimensions, but a matrix has 2 and a batch has 3", count);
}

Shape shape_of_pages(Type type, std::vector<std::size_t> sides) {
  while (sides.size() > 2 && sides.back() == 1) sides.pop_back();
  check_dimensions(sides.size());
  const bool is_batch = sides.size() == 3;
  sides.resize(3, 1);
  return {type, col_major, sides[0], sides[1], sides[2], is_batch};
}

bool overflows(Number value, Type type) {
  const detail::NumberFormat format = detail::format_of(type);
  const auto too_large = [&](double part) {
    // From halfway between the largest finite value and the next power of two.
    const double excess = std::abs(part) - format.largest;
    return excess > 0 && std::isfinite(part) &&
           excess >= format.largest / (std::ldexp(2.0, format.digits) - 2);
  };
  return too_large(value.real()) || too_large(value.imag());
}

HostMatrix& HostMatrix::clear() {
  std::fill_n(bytes(), shape_.bytes(), 0);
  return *this;
}

std::size_t HostMatrix::count_not_finite() const {
  return visit_type(shape_.type, [&]<class T>(T) {
    const std::span elements(static_cast<const T*>(data_), shape_.count());
    return static_cast<std::size_t>(std::ranges::count_if(elements, [](Scalar value) {
      return !std::isfinite(value.re) || !std::isfinite(value.im);
    }));
  });
}

void HostMatrix::check_rounding(std::size_t index, Number value) {
  if (overflows(value, shape_.type)) {
    const std::size_t within = index % (shape_.rows * shape_.cols);
    const bool by_rows = shape_.layout == row_major;
    throw ContentError("{} in row {}, column {} is too large for {}; choose a wider --type",
                       to_text(value), 1 + (by_rows ? within / shape_.cols : within % shape_.rows),
                       1 + (by_rows ? within % shape_.cols : within / shape_.rows),
                       name_of(shape_.type));
  }
  if (value != 0.0 && get(index) == 0.0) ++underflows_;
}

}  // namespace cltile::formats
