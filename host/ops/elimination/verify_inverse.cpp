// Checks an inverse X of A on a random v, with the rows and columns of A scaled as for elimination.
//
// Gauss–Jordan elimination bounds the error of X by n·ε·κ, but the residual r = A·X·v - v only by
// n·ε·κ². To first order X·r is that error applied to v, so both are tested: the first is sharp,
// and the second catches an X that is far too small.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/ops/elimination/scaled_matrix.hpp"
#include "host/ops/elimination/verify.hpp"

namespace cltile::ops {
namespace {

struct InverseTally {
  std::size_t nans = 0, not_finite = 0, changed = 0, inputs_not_finite = 0;
};

InverseTally tally_of(const Snapshots& snapshots) {
  InverseTally tally;
  for (std::size_t i = 0; i < snapshots.result.rows(); ++i) {
    for (std::size_t j = 0; j < snapshots.result.cols(); ++j) {
      const std::complex<double> input = snapshots.before[0](snapshots.item, i, j);
      const std::complex<double> output = snapshots.result(snapshots.item, i, j);
      tally.nans += is_nan(output) ? 1 : 0;
      tally.not_finite += is_finite(output) ? 0 : 1;
      tally.changed += output == input || (is_nan(output) && is_nan(input)) ? 0 : 1;
      tally.inputs_not_finite += is_finite(input) ? 0 : 1;
    }
  }
  return tally;
}

std::string numerical_mistake(const Snapshots& snapshots) {
  ScaledMatrix a{snapshots.before[0], snapshots.item};
  a.equilibrate();
  ScaledMatrix x{snapshots.result, snapshots.item};
  for (std::size_t i = 0; i < a.order(); ++i) {
    x.rows[i] = 1 / a.cols[i];
    x.cols[i] = 1 / a.rows[i];
  }

  const std::vector<Wide> v = probe_vector(a.order());
  std::vector<Wide> r = a * (x * v);
  for (std::size_t i = 0; i < a.order(); ++i) r[i] -= v[i];
  const WideReal x_norm = x.norm();
  const WideReal condition = std::max<WideReal>(a.norm() * x_norm, 1);
  const WideReal residual = largest_magnitude(r);
  const WideReal error = x_norm == 0 ? 1 : largest_magnitude(x * r) / x_norm;

  // An element of A or of X that underflows is lost at its own scale.
  const Rounding rounding(snapshots.target, snapshots.result.type());
  const WideReal scales = std::ranges::max(a.rows) * std::ranges::max(a.cols) +
                          std::ranges::max(x.rows) * std::ranges::max(x.cols);
  const WideReal bound = static_cast<WideReal>(a.order() + 8) * condition *
                         (rounding.step + 2 * rounding.underflow * scales);
  // A huge, wrong X would raise its own bound. A real one with no digits is marked as singular.
  const WideReal error_bound = std::min<WideReal>(bound, 100);
  const WideReal excess = std::max(error / error_bound, residual / (bound * condition));
  if (!(excess > 1) || excess <= pivot_growth(a)) return {};
  return fmt::format(
      "the inverse has a relative error near {:.2g} and a residual of {:.2g}, but at the condition "
      "number {:.2g} rounding explains only {:.2g} and {:.2g}",
      error, residual, condition, error_bound, bound * condition);
}

}  // namespace

std::string InversePostcondition::check(const Snapshots& snapshots) const {
  const InverseTally tally = tally_of(snapshots);
  if (keeps_singular_input ? tally.changed == 0 : tally.nans == x.rows() * x.cols()) return {};
  if (tally.inputs_not_finite > 0) return "a is not finite, but was not marked as singular";
  if (tally.not_finite > 0) {
    return fmt::format("{} elements of the inverse are infinite or NaN", tally.not_finite);
  }
  return numerical_mistake(snapshots);
}

}  // namespace cltile::ops
