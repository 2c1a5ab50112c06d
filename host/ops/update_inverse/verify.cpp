#include "host/ops/update_inverse/verify.hpp"

#include "host/inspect/short_sum.hpp"

namespace cltile::ops {
namespace {

// A sum, and the sum of its terms' magnitudes.
struct SizedSum {
  Wide value = 0;
  WideReal size = 0;

  void add(Wide factor, Wide term, WideReal term_size) {
    value += factor * term;
    size += magnitude(factor) * term_size;
  }
};

}  // namespace

std::string InverseUpdatePostcondition::check(const Snapshots& snapshots) const {
  const std::size_t n = inverse.rows(), item = snapshots.item;
  const auto old = [&](std::size_t i, std::size_t j) -> Wide {
    return snapshots.before[2](item, i, j);
  };
  const auto entry = [&](std::size_t vector, std::size_t i) -> Wide {
    return alpha == 0 ? 0 : snapshots.before[vector](item, i, 0);
  };
  const Wide shrink = Wide(1) / Wide(beta.re, beta.im), weight = Wide(alpha.re, alpha.im) * shrink;
  std::vector<SizedSum> u(n), v(n);
  SizedSum denominator{1, 1};
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      u[i].add(weight * entry(0, j), old(i, j), magnitude(old(i, j)));
      v[j].add(entry(1, i), old(i, j), magnitude(old(i, j)));
    }
    denominator.add(entry(1, i), u[i].value, u[i].size);
  }

  const Rounding rounding(snapshots.target, inverse.type());
  const WideReal growth = static_cast<WideReal>(2 * n + 16) * rounding.step;
  const WideReal doubt = growth * denominator.size / std::abs(denominator.value);
  if (!(doubt < 0.1 && denominator.size < rounding.largest / 4)) return {};  // it may be singular
  const Wide factor = shrink / denominator.value;

  std::string fault;
  bool is_all_nan = true;
  WideReal bounds = 0, sizes = 0, largest_term = 0;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      const Wide expected = shrink * old(i, j) - factor * u[i].value * v[j].value;
      const WideReal down = magnitude(u[i].value), across = magnitude(v[j].value);
      const WideReal down_error =
          growth * u[i].size + static_cast<WideReal>(4 * n) * rounding.underflow;
      const WideReal across_error =
          growth * v[j].size + static_cast<WideReal>(4 * n) * rounding.underflow;
      const WideReal bound =
          4 * rounding.step * magnitude(shrink) * magnitude(old(i, j)) +
          2 * magnitude(factor) *
              (down_error * (across + across_error) + down * (across_error + doubt * across)) +
          4 * rounding.underflow * (1 + down + magnitude(shrink));
      const Wide actual = snapshots.result(item, i, j);
      is_all_nan = is_all_nan && is_nan(actual);
      bounds += bound;
      sizes += magnitude(expected);
      largest_term = std::max({largest_term, u[i].size, v[j].size});
      if (fault.empty() && !(magnitude(actual - expected) <= bound)) {
        fault = wrong_element(snapshots, i, j, expected, bound);
      }
    }
  }
  const bool may_be_singular =
      !(bounds < sizes / 10 && sizes + largest_term < rounding.largest / 4);
  return is_all_nan && may_be_singular ? "" : fault;
}

}  // namespace cltile::ops
