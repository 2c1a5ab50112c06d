#include <algorithm>
#include <cltile/compare.hpp>
#include <cmath>

#include "host/core/checks.hpp"
#include "host/inspect/snapshot.hpp"
#include "host/inspect/spelling.hpp"

namespace cltile {
namespace ops {
namespace {

constexpr double infinitely_far = std::numeric_limits<double>::infinity();

double distance_between(std::complex<double> a, std::complex<double> b) {
  const auto apart = [](double x, double y) {
    if (x == y || (std::isnan(x) && std::isnan(y))) return 0.0;
    return std::isnan(x) || std::isnan(y) ? infinitely_far : x - y;
  };
  return std::hypot(apart(a.real(), b.real()), apart(a.imag(), b.imag()));
}

// A batch on the host, which can be read end to end by rows or by columns.
struct Compared {
  Snapshot values;
  std::size_t batch;

  std::size_t size() const { return values.rows() * values.cols(); }
  std::size_t count() const { return size() * batch; }
  std::complex<double> at(std::size_t index, Layout order = row_major) const {
    const std::size_t item = index / size();
    index %= size();
    return order == row_major ? values(item, index / values.cols(), index % values.cols())
                              : values(item, index % values.rows(), index / values.rows());
  }
};

cltile_census census_of(const Compared& matrix) {
  const double normal = format_of(matrix.values.type()).least_normal;
  const auto is_denormal = [&](double part) { return part != 0 && std::abs(part) < normal; };
  cltile_census census{};
  for (std::size_t index = 0; index < matrix.count(); ++index) {
    const std::complex<double> value = matrix.at(index);
    census.nans += is_nan(value) ? 1 : 0;
    census.infinities += std::isinf(value.real()) || std::isinf(value.imag()) ? 1 : 0;
    census.denormals += is_denormal(value.real()) || is_denormal(value.imag()) ? 1 : 0;
  }
  return census;
}

double largest_finite(const Compared& matrix) {
  double largest = 0;
  for (std::size_t index = 0; index < matrix.count(); ++index) {
    const std::complex<double> value = matrix.at(index);
    if (is_finite(value)) largest = std::max(largest, std::abs(value));
  }
  return std::min(largest, std::numeric_limits<double>::max());
}

void find_largest_error(const Compared& a, const Compared& b, double allowed, Comparison& result) {
  for (std::size_t index = 0; index < a.count(); ++index) {
    const std::complex<double> left = a.at(index);
    const std::complex<double> right = b.at(index);
    const double error = distance_between(left, right);
    result.differing += error > allowed ? 1 : 0;
    if (index > 0 && error <= result.error) continue;
    result.error = error;
    result.item = index / a.size();
    result.row = index % a.size() / a.values.cols();
    result.col = index % a.values.cols();
    result.a_value = {left.real(), left.imag()};
    result.b_value = {right.real(), right.imag()};
  }
}

cltile_relation slip_between(const Compared& a, const Compared& b, bool same_shape,
                             double allowed) {
  if (a.batch != b.batch || a.size() != b.size()) return CLTILE_RELATION_NONE;
  const auto agree = [&](Layout a_order, Layout b_order, bool conjugate = false) {
    for (std::size_t index = 0; index < a.count(); ++index) {
      const std::complex<double> right = b.at(index, b_order);
      if (distance_between(a.at(index, a_order), conjugate ? conj(right) : right) > allowed) {
        return false;
      }
    }
    return true;
  };
  const bool flipped = a.values.rows() == b.values.cols() && a.values.cols() == b.values.rows();
  if (same_shape && agree(row_major, row_major, true)) return CLTILE_RELATION_CONJUGATE;
  if (flipped && agree(row_major, col_major)) return CLTILE_RELATION_TRANSPOSE;
  if (flipped && agree(row_major, col_major, true)) return CLTILE_RELATION_ADJOINT;
  if (!same_shape && (agree(row_major, row_major) || agree(col_major, col_major))) {
    return CLTILE_RELATION_RESHAPED;
  }
  const bool other_layout = agree(row_major, col_major) || agree(col_major, row_major);
  return other_layout ? CLTILE_RELATION_OTHER_LAYOUT : CLTILE_RELATION_NONE;
}

std::string census_line(char name, const cltile_census& census) {
  if (census.nans + census.infinities + census.denormals == 0) return "";
  return fmt::format("{} has {} NaN, {} infinite and {} denormal elements\n", name, census.nans,
                     census.infinities, census.denormals);
}

std::string summary_of(const Comparison& result, const View& a, const View& b, double tolerance) {
  constexpr std::string_view slips[] = {
      "",
      "a is the conjugate of b\n",
      "a is the transpose of b: was one read in the other layout?\n",
      "a is the conjugate transpose of b\n",
      "a is b read in the other layout: row-major and column-major are mixed up\n",
      "a has the elements of b in the same order, but another shape\n",
      ""};
  const auto shape = [](const View& view) {
    return (view.batch() == 1 ? "" : fmt::format("a batch of {} ", view.batch())) +
           fmt::format("{}×{}", view.rows(), view.cols());
  };
  std::string text;
  if (result.same_shape == 0) {
    text = fmt::format("different: a is {}, but b is {}\n", shape(a), shape(b));
  } else if (result.error == 0) {
    text = "equal in every element\n";
  } else {
    text = result.equal() ? "equal"
                          : fmt::format("different: {} of {} elements are not", result.differing,
                                        a.element_count());
    text += fmt::format(
        " within the tolerance {:g}\nlargest error {:.3g} (relative {:.3g}) at ({}, {}){}: a is "
        "{}, b is {}\n",
        tolerance, result.error, result.relative_error, result.row, result.col,
        a.batch() == 1 ? "" : fmt::format(" of item {}", result.item),
        spell({result.a_value.re, result.a_value.im}, a.type()),
        spell({result.b_value.re, result.b_value.im}, b.type()));
  }
  return fmt::format("{}{}{}{}", text, slips[result.relation], census_line('a', result.a),
                     census_line('b', result.b));
}

}  // namespace
}  // namespace ops

Comparison compare(const Context& context, const View& a, const View& b,
                   std::optional<double> tolerance, const WaitList& after) {
  const ops::Checks checks(context, "compare");
  checks.operand("a", a, ops::Access::none);
  checks.operand("b", b, ops::Access::none);
  const double relative =
      tolerance.value_or(std::max(format_of(a.type()).tolerance, format_of(b.type()).tolerance));
  if (!std::isfinite(relative) || relative < 0) {
    checks.refuse("the tolerance is {}, but must be finite and not negative", relative);
  }

  std::optional<ops::Compared> left;
  std::optional<ops::Compared> right;
  checks
      .run(after,
           [&](runtime::Call& call) {
             left = {{call, a}, a.batch()};
             right = {{call, b}, b.batch()};
           })
      .wait();

  Comparison result{};
  result.a = ops::census_of(*left);
  result.b = ops::census_of(*right);
  const bool same_shape = a.rows() == b.rows() && a.cols() == b.cols() && a.batch() == b.batch();
  result.same_shape = same_shape ? 1 : 0;
  const double scale = ops::largest_finite(*right);
  const double allowed = std::min(relative * scale, std::numeric_limits<double>::max());
  if (same_shape) {
    ops::find_largest_error(*left, *right, allowed, result);
  } else {
    result.error = ops::infinitely_far;
  }
  result.relative_error = result.error == 0 ? 0 : result.error / scale;
  if (!same_shape || result.differing > 0) {
    result.relation = ops::slip_between(*left, *right, same_shape, allowed);
  }
  ops::summary_of(result, a, b, relative).copy(result.summary, sizeof result.summary - 1);
  return result;
}

}  // namespace cltile
