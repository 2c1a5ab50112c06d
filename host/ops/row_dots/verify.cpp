#include "host/ops/row_dots/verify.hpp"

#include "host/inspect/short_sum.hpp"

namespace cltile::ops {

std::string RowDotsPostcondition::check(const Snapshots& snapshots) const {
  const Rounding rounding(snapshots.target, dots.type());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    ShortSum sum;
    for (std::size_t j = 0; j < a.cols(); ++j) {
      sum.add(snapshots.before[0](snapshots.item, i, j), snapshots.before[1](snapshots.item, i, j));
    }
    if (std::string found = sum.check(snapshots, rounding, i, 0); !found.empty()) return found;
  }
  return {};
}

}  // namespace cltile::ops
