#include "host/plan/cpu_blocking.hpp"

#include "host/plan/register_tile.hpp"

namespace cltile::plan {
namespace {

// Of A, in the second-level cache.
constexpr Count usual_block_bytes = 192 * kibibyte;

Count usual_depth(const Target& target, Type type) {
  return target.element_bytes(type) > 8 ? 128 : 256;
}

Blocking cache_block(const Target& target, Type type, RegisterTile tile, Count depth, Count bytes) {
  const Count sliver_bytes = tile.rows() * depth * target.element_bytes(type);
  return {.width = tile.width,
          .vectors = tile.vectors,
          .columns = tile.columns,
          .depth = depth,
          .slivers = std::max<Count>(bytes / sliver_bytes, 1)};
}

}  // namespace

Blocking cpu_blocking(const Target& target, Type type) {
  return tuned_blocking(target, type)
      .value_or(cache_block(target, type, register_tile(target, type), usual_depth(target, type),
                            usual_block_bytes));
}

std::vector<Blocking> cpu_candidates(const Target& target, Type type) {
  const RegisterTile usual = register_tile(target, type);
  const Count columns = std::max<Count>(usual.columns * 2 / 3, 1);
  const RegisterTile taller{usual.width, usual.vectors * usual.columns / columns, columns};
  const Count depth = usual_depth(target, type);
  std::vector<Blocking> candidates;
  for (const RegisterTile& tile : {usual, taller}) {
    for (const Count bytes : {usual_block_bytes, 2 * usual_block_bytes, usual_block_bytes / 2}) {
      for (const Count tried_depth : {depth, 2 * depth, depth / 2}) {
        candidates.push_back(cache_block(target, type, tile, tried_depth, bytes));
      }
    }
  }
  return candidates;
}

}  // namespace cltile::plan
