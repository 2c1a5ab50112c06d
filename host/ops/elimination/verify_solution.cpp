// Checks a solution X of A·X = B on a random v, with A scaled as for elimination.
#include <fmt/core.h>

#include "host/ops/elimination/scaled_matrix.hpp"
#include "host/ops/elimination/verify.hpp"

namespace cltile::ops {

std::string SolutionPostcondition::check(const Snapshots& snapshots) const {
  ScaledMatrix matrix{snapshots.before[0], snapshots.item};
  matrix.equilibrate();
  const std::size_t n = matrix.order();
  const std::vector<Wide> v = probe_vector(x.cols());
  const Rounding rounding(snapshots.target, x.type());

  std::vector<Wide> solution(n), side(n);
  WideReal size = 0;
  for (std::size_t i = 0; i < n; ++i) {
    WideReal row_size = 0;
    for (std::size_t j = 0; j < v.size(); ++j) {
      const Wide element = snapshots.result(snapshots.item, i, j);
      if (!is_finite(element)) return {};
      solution[i] += element * v[j] / matrix.cols[i];
      side[i] += Wide(snapshots.before[1](snapshots.item, i, j)) * v[j] * matrix.rows[i];
      const WideReal lost = rounding.underflow * std::max(matrix.rows[i], WideReal{1});
      row_size += magnitude(element) / matrix.cols[i] + lost / rounding.step;
    }
    size = std::max(size, row_size);
  }

  std::vector<Wide> residual = matrix * solution;
  for (std::size_t i = 0; i < n; ++i) residual[i] -= side[i];
  const WideReal found = largest_magnitude(residual);
  const WideReal bound = static_cast<WideReal>(n + 8) * rounding.step * matrix.norm() * size;
  if (!(found > bound) || found <= bound * pivot_growth(matrix)) return {};
  return fmt::format("the solution leaves a residual of {:.2g}, but rounding explains only {:.2g}",
                     found, bound);
}

}  // namespace cltile::ops
