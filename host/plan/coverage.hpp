// The part of its output that an operation writes.
#pragma once

#include "abi/coverage.h"

namespace cltile::plan {

using abi::Coverage;
using abi::Region;

/// The same elements, in the transpose.
inline Region transposed(Region region) {
  if (region == Region::whole) return region;
  return region == Region::upper ? Region::lower : Region::upper;
}

inline bool contains(Region region, std::int64_t row, std::int64_t col) {
  return region == Region::whole || (region == Region::upper ? row <= col : row >= col);
}

}  // namespace cltile::plan
