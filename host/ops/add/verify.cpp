#include "host/ops/add/verify.hpp"

#include "host/inspect/short_sum.hpp"

namespace cltile::ops {

std::string SumPostcondition::check(const Snapshots& snapshots) const {
  const Rounding rounding(snapshots.target, c.type());
  for (std::size_t i = 0; i < c.rows(); ++i) {
    for (std::size_t j = 0; j < c.cols(); ++j) {
      ShortSum sum;
      const auto add_term = [&](Scalar factor, const Snapshot& input) {
        if (factor == 0) return;
        sum.add({factor.re, factor.im}, input(snapshots.item, i % input.rows(), j % input.cols()));
      };
      add_term(alpha, snapshots.before[0]);
      add_term(beta, snapshots.before[1]);
      if (std::string found = sum.check(snapshots, rounding, i, j); !found.empty()) return found;
    }
  }
  return {};
}

}  // namespace cltile::ops
