// The CPU's register tile, derived from its vectors. See gemm/register_tile.cl.
#pragma once

#include <algorithm>

#include "host/plan/launch.hpp"

namespace cltile::plan {

struct RegisterTile {
  Count width;  ///< elements in a vector
  Count vectors;
  Count columns;

  Count rows() const { return vectors * width; }
};

/// Three quarters of the registers hold sums. The rest hold a column of A and an element of B.
inline RegisterTile register_tile(const Target& target, Type type) {
  const Count sums = target.vector_registers() * 3 / 4 / target.planes(type);
  const Count columns = std::clamp<Count>(sums, 1, 6);
  return {target.vector_width(type), std::max<Count>(sums / columns, 1), columns};
}

}  // namespace cltile::plan
