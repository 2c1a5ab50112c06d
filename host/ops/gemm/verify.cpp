// Checks a product in two stages, each O(n²).
//
// First C·v is compared with alpha·A·(B·v) + beta·C·v for a random v. A bound on that difference
// would be n times an element's, and so would let a wrong element of a large product through. So it
// only ranks the rows. The worst are then computed in full, and each element is held to the bound
// of its own dot product. Only that stage raises an alarm.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/inspect/rounding.hpp"
#include "host/inspect/short_sum.hpp"
#include "host/inspect/spelling.hpp"
#include "host/ops/gemm/verify.hpp"

namespace cltile::ops {
namespace {

// The magnitudes that went into one element, or their sums over a row.
struct Terms {
  WideReal products = 0;  // Σ|a|·|b|
  WideReal factors = 0;   // Σ|a| + |b|
  WideReal old = 0;       // of C before the call
  WideReal result = 0;
  WideReal elements = 1;
};

class ProductCheck {
 public:
  ProductCheck(const ProductPostcondition& postcondition, const Snapshots& snapshots)
      : product_(postcondition),
        snapshots_(snapshots),
        alpha_(postcondition.alpha.re, postcondition.alpha.im),
        beta_(postcondition.beta.re, postcondition.beta.im),
        rounding_(snapshots.target, postcondition.c.type()),
        depth_(snapshots.before[0].cols()),
        growth_(std::expm1(static_cast<WideReal>(depth_ + 4) * rounding_.step)) {}

  std::string check() const {
    for (const std::size_t row : suspects()) {
      for (std::size_t col = 0; col < cols(); ++col) {
        if (std::string found = check_element(row, col); !found.empty()) return found;
      }
    }
    return {};
  }

 private:
  static constexpr std::size_t rows_in_full = 4;

  std::size_t rows() const { return product_.c.rows(); }
  std::size_t cols() const { return product_.c.cols(); }
  Type type() const { return product_.c.type(); }
  Wide a(std::size_t i, std::size_t p) const { return snapshots_.before[0](snapshots_.item, i, p); }
  Wide b(std::size_t p, std::size_t j) const { return snapshots_.before[1](snapshots_.item, p, j); }
  Wide c(std::size_t i, std::size_t j) const { return snapshots_.result(snapshots_.item, i, j); }
  Wide stored_before(std::size_t i, std::size_t j) const {
    return snapshots_.before[2](snapshots_.item, i, j);
  }
  bool is_computed(std::size_t i, std::size_t j) const {
    return plan::contains(product_.part.region, static_cast<plan::Count>(i),
                          static_cast<plan::Count>(j));
  }
  bool is_unchanged(std::size_t i, std::size_t j) const {
    return c(i, j) == stored_before(i, j) || (is_nan(c(i, j)) && is_nan(stored_before(i, j)));
  }
  // A call that neither adds nor scales leaves the diagonal as it is.
  bool is_made_real(std::size_t i, std::size_t j) const {
    return product_.part.real_diagonal != 0 && i == j && (depth_ > 0 || product_.beta != 1);
  }
  Wide old(std::size_t i, std::size_t j) const {
    if (product_.beta == 0) return 0;
    return is_made_real(i, j) ? stored_before(i, j).real() : stored_before(i, j);
  }

  // Alpha may be applied to either factor or to the sum, and anything on the way may underflow.
  WideReal bound(const Terms& terms) const {
    const WideReal operations = 4 * static_cast<WideReal>(depth_ + 1) * terms.elements;
    const WideReal underflows = (1 + magnitude(alpha_)) * (operations + terms.factors) +
                                terms.products + terms.old + magnitude(beta_) * terms.elements;
    const auto format = format_of(type());
    const WideReal storing = is_storage_only(type()) ? std::ldexp(1.0, 1 - format.digits) : 0;
    const WideReal stored =
        storing == 0 ? 0 : storing * (terms.result + format.least_normal * terms.elements);
    return growth_ * (magnitude(alpha_) * terms.products + magnitude(beta_) * terms.old) +
           2 * rounding_.underflow * underflows + stored;
  }

  // Also true where an input is not finite.
  bool may_overflow(const Terms& terms) const {
    const WideReal reach = std::max<WideReal>(magnitude(alpha_), 1) * terms.products +
                           magnitude(alpha_) * terms.factors + magnitude(beta_) * terms.old;
    return !(reach * (1 + growth_) < rounding_.largest / 2) ||
           (is_storage_only(type()) && !(terms.result + bound(terms) < format_of(type()).largest));
  }

  std::string check_element(std::size_t i, std::size_t j) const {
    const auto spelled = [&](Wide value) { return spell(std::complex<double>(value), type()); };
    const Wide actual = c(i, j);
    if (!is_computed(i, j)) {
      if (is_unchanged(i, j)) return {};
      return fmt::format("element ({}, {}) is outside the triangle, but changed from {} to {}", i,
                         j, spelled(stored_before(i, j)), spelled(actual));
    }

    Wide sum = 0;
    Terms terms{.old = magnitude(old(i, j))};
    for (std::size_t p = 0; p < depth_; ++p) {
      const Wide left = a(i, p);
      const Wide right = b(p, j);
      sum += left * right;
      terms.products += magnitude(left) * magnitude(right);
      terms.factors += magnitude(left) + magnitude(right);
    }
    Wide expected = (depth_ == 0 ? 0 : alpha_ * sum) + beta_ * old(i, j);
    if (is_made_real(i, j)) expected.imag(0);
    terms.result = magnitude(expected);
    if (!is_finite(expected)) return {};
    if (is_finite(actual) ? magnitude(actual - expected) <= bound(terms) : may_overflow(terms)) {
      return {};
    }
    return wrong_element(snapshots_, i, j, expected, bound(terms));
  }

  // B·v, and the sum of magnitudes in each row of B, over the finite columns taken so far.
  struct Probe {
    std::vector<Wide> weights;  // zero for a column that is left out
    std::vector<Wide> image;
    std::vector<WideReal> row_sums;
  };

  void take_column(Probe& probe, std::size_t j) const {
    std::vector<Wide> column(depth_);
    for (std::size_t p = 0; p < depth_; ++p) column[p] = b(p, j);
    if (!std::ranges::all_of(column, is_finite<WideReal>)) {
      probe.weights[j] = 0;
      return;
    }
    for (std::size_t p = 0; p < depth_; ++p) {
      probe.image[p] += column[p] * probe.weights[j].real();
      probe.row_sums[p] += magnitude(column[p]);
    }
  }

  // From a triangle's shortest row on, each has one more column than the last.
  std::vector<WideReal> suspicions() const {
    Probe probe{probe_vector(cols()), std::vector<Wide>(depth_), std::vector<WideReal>(depth_)};
    const plan::Region region = product_.part.region;
    for (std::size_t j = 0; region == plan::Region::whole && j < cols(); ++j) take_column(probe, j);
    std::vector<WideReal> ranks(rows());
    for (std::size_t turn = 0; turn < rows(); ++turn) {
      const std::size_t row = region == plan::Region::upper ? rows() - 1 - turn : turn;
      if (region != plan::Region::whole) take_column(probe, row);
      ranks[row] = suspicion(row, probe);
    }
    return ranks;
  }

  // A row's residual over its bound. NaN where infinities or NaNs that may be right hide it.
  WideReal suspicion(std::size_t i, const Probe& probe) const {
    using Limits = std::numeric_limits<WideReal>;
    Wide sum = 0;
    Terms terms{.elements = static_cast<WideReal>(cols())};
    for (std::size_t p = 0; p < depth_; ++p) {
      const Wide left = a(i, p);
      sum += left * probe.image[p];
      terms.products += magnitude(left) * probe.row_sums[p];
      terms.factors += magnitude(left) * terms.elements + probe.row_sums[p];
    }
    Wide residual = alpha_ * sum;
    for (std::size_t j = 0; j < cols(); ++j) {
      if (!is_computed(i, j) && !is_unchanged(i, j)) return Limits::infinity();
      if (!is_computed(i, j) || probe.weights[j].real() == 0) continue;
      const Wide before = old(i, j);
      const Wide after = c(i, j);
      residual += (beta_ * before - after) * probe.weights[j].real();
      terms.old += magnitude(before);
      if (is_finite(after)) terms.result += magnitude(after);
    }
    if (is_finite(residual)) return residual == Wide(0) ? 0 : magnitude(residual) / bound(terms);
    terms.result = magnitude(alpha_) * terms.products + magnitude(beta_) * terms.old;
    return may_overflow(terms) ? Limits::quiet_NaN() : Limits::infinity();
  }

  std::vector<std::size_t> suspects() const {
    std::vector<std::size_t> order(rows());
    std::iota(order.begin(), order.end(), 0);
    if (std::min({rows(), cols(), depth_}) <= rows_in_full) return order;

    const std::vector<WideReal> ranks = suspicions();
    const auto hidden = std::stable_partition(
        order.begin(), order.end(), [&](std::size_t row) { return !std::isnan(ranks[row]); });
    std::stable_sort(order.begin(), hidden,
                     [&](std::size_t one, std::size_t other) { return ranks[one] > ranks[other]; });
    // The worst rows, and as many of those that could not be ranked.
    const auto ranked = static_cast<std::size_t>(hidden - order.begin());
    order.resize(std::min(rows(), ranked + rows_in_full));
    order.erase(order.begin() + std::min(ranked, rows_in_full), order.begin() + ranked);
    return order;
  }

  const ProductPostcondition& product_;
  const Snapshots& snapshots_;
  Wide alpha_, beta_;
  Rounding rounding_;
  std::size_t depth_;
  WideReal growth_;
};

}  // namespace

ProductPostcondition ProductPostcondition::rank1(Scalar alpha, const View& x, const View& y,
                                                 const View& a, Coverage part) {
  return {alpha, x.cols() == 1 ? x : x.transposed(), y.cols() == 1 ? y.transposed() : y, 1, a,
          part};
}

std::array<View, 3> ProductPostcondition::before() const {
  return {if_read(alpha, a), if_read(alpha, b),
          part.region == plan::Region::whole ? if_read(beta, c) : c};
}

std::string ProductPostcondition::check(const Snapshots& snapshots) const {
  return ProductCheck(*this, snapshots).check();
}

}  // namespace cltile::ops
