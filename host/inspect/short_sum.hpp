// An element that is a sum of products, for postconditions that can afford to check every one.
#pragma once

#include "host/inspect/postcondition.hpp"
#include "host/inspect/rounding.hpp"

namespace cltile::ops {

class ShortSum {
 public:
  void add(Wide left, Wide right);
  /// Describes the result's element if rounding and overflow cannot explain it.
  std::string check(const Snapshots& snapshots, const Rounding& rounding, std::size_t row,
                    std::size_t col) const;

 private:
  Wide sum_ = 0;
  WideReal products_ = 0, factors_ = 0, terms_ = 0;
};

/// "element (1, 2) is 3, but should be 4 ± 1e-07"
std::string wrong_element(const Snapshots& snapshots, std::size_t row, std::size_t col,
                          Wide expected, WideReal bound);

}  // namespace cltile::ops
