// The tiles of gemm's GPU kernels, derived from a GPU's registers.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "host/plan/tuning.hpp"

namespace cltile::plan {

/// A blocking of either family. A sub-group, or else one work-item, owns a block of the tile.
struct GpuTile : Blocking {
  Count lanes() const { return std::max<Count>(subgroup, 1); }
  Count item_rows() const { return vectors * width; }
  Count block_rows() const { return item_rows() * lanes(); }
  Count rows() const { return down * block_rows(); }
  Count cols() const { return across * columns; }
  Count group_size() const { return down * across * lanes(); }
  Count local_bytes(Count element_bytes) const;
};

/// Up to three tiles, the largest first. It allocates nothing.
class TileLadder {
 public:
  void add(const GpuTile& tile) { tiles_.at(count_++) = tile; }
  auto begin() const { return tiles_.begin(); }
  auto end() const { return tiles_.begin() + count_; }

 private:
  std::array<GpuTile, 3> tiles_{};
  std::ptrdiff_t count_ = 0;
};

/// The tiles that the planner chooses among. There are none for groups of under 64 work-items.
TileLadder tile_ladder(const Target& target, Type type);

/// The tile as it is built for operands that run along k, or do not.
GpuTile for_layouts(const Target& target, GpuTile tile, bool a_along_k, bool b_along_k);

/// For the table of families.
TileLadder local_ladder(const Target& target, Type type);
TileLadder subgroup_ladder(const Target& target, Type type);
std::vector<Blocking> local_candidates(const Target& target, Type type);
std::vector<Blocking> subgroup_candidates(const Target& target, Type type);

}  // namespace cltile::plan
