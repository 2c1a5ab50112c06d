#include "host/plan/gpu_tiles.hpp"

#include <bit>

#include "host/plan/family.hpp"

namespace cltile::plan {
namespace {

constexpr Count smallest_group = 64;
constexpr Count large_register_file = 256;

// A power of two. Emulated arithmetic needs half of the registers for its intermediate values.
Count sums_within(const Target& target, Type type, Count bytes) {
  const Count sums = bytes / target.element_bytes(type) / (target.emulates(type) ? 2 : 1);
  return floor_power_of_two(std::max<Count>(sums, 2));
}

// The shorter side of the squarest rectangle whose sides and area are powers of two.
Count shorter_side(Count area) {
  return Count{1} << (std::countr_zero(static_cast<std::uint64_t>(area)) / 2);
}

bool fits(const Target& target, Type type, const GpuTile& tile) {
  return tile.group_size() <= target.max_group_size &&
         tile.local_bytes(target.element_bytes(type)) <=
             static_cast<Count>(target.facts->local_memory);
}

// A work-item's sums take about half of the registers that it can have without starving the rest.
Count sum_bytes_of(const Target& target, Type type) {
  switch (target.facts->vendor) {
    case Vendor::nvidia: return target.element_bytes(type) <= 8 ? 512 : 256;
    case Vendor::amd: return 256;
    case Vendor::arm:
    case Vendor::qualcomm: return 64;
    default: return 128;
  }
}

// Without a depth, takes the least at which each work-item has a vector of each panel to load.
GpuTile local_tile(const Target& target, Type type, Count items, Count sum_bytes, Count depth = 0) {
  const Count sums = sums_within(target, type, sum_bytes);
  GpuTile tile;
  tile.columns = shorter_side(sums);
  tile.width = std::min(tile.columns, 16 / target.real_bytes(type));
  tile.vectors = sums / tile.columns / tile.width;
  tile.down = shorter_side(items);
  tile.across = items / tile.down;
  const Count even_depth = items * tile.width / std::min(tile.rows(), tile.cols());
  tile.depth = depth > 0 ? depth : target.emulates(type) ? 4 : std::clamp<Count>(even_depth, 8, 16);
  while (tile.depth > 4 && !fits(target, type, tile)) tile.depth /= 2;
  return tile;
}

// A thread has 4 KiB of registers. Floats fill half of them with sums. Other types load through
// more registers, and do more with each load.
GpuTile subgroup_tile(const Target& target, Type type, Count size, Count shrink = 1) {
  const Count lane_bytes = 4 * kibibyte / size;
  const Count sums =
      sums_within(target, type, lane_bytes / (type == Type::float32 ? 2 : 4) / shrink);
  GpuTile tile;
  tile.subgroup = size;
  tile.width = 1;
  tile.vectors = sums >= 64 ? 4 : sums >= 8 ? 2 : 1;
  tile.columns = sums / tile.vectors;
  tile.depth = target.emulates(type) ? 4 : type == Type::float32 ? 16 : 8;
  tile.down = tile.across = 2;
  return tile;
}

// With 256 registers the compiler starts a whole panel's loads before it needs the first.
GpuTile large_float_tile(const Target& target) {
  GpuTile tile = subgroup_tile(target, Type::float32, 8);
  tile.subgroup = narrowest_subgroup(*target.facts);
  tile.registers = large_register_file;
  return tile;
}

bool has_large_float_tile(const Target& target, Type type) {
  return type == Type::float32 && has_large_register_file(*target.facts);
}

bool has_engine_for(const Target& target, Type type) {
  return type == Type::float16 && target.facts->matrix_engine;
}

// The engine takes operands eight times as fast as the vector units, so large tiles fill half of
// 256 registers with sums.
GpuTile engine_tile(const Target& target, Count rows, Count cols) {
  const bool is_large = rows >= 128;
  GpuTile tile;
  tile.engine = 1;
  tile.subgroup = narrowest_subgroup(*target.facts);
  tile.registers = is_large ? large_register_file : 0;
  tile.width = 1;
  tile.vectors = is_large ? 4 : 2;
  tile.columns = is_large ? 32 : 16;
  tile.depth = 32;
  tile.down = rows / tile.block_rows();
  tile.across = cols / tile.columns;
  return tile;
}

GpuTile small_engine_tile(const Target& target) { return engine_tile(target, 64, 64); }

GpuTile largest_subgroup_tile(const Target& target, Type type) {
  if (has_engine_for(target, type)) return engine_tile(target, 256, 128);
  if (has_large_float_tile(target, type)) return large_float_tile(target);
  return subgroup_tile(target, type, narrowest_subgroup(*target.facts));
}

// NVIDIA's cores hold two groups of 128 with any number of registers. Two of 256 would need the
// compiler to stay within 128 registers, which nothing can make it do.
GpuTile largest_local_tile(const Target& target, Type type) {
  const Count items = target.group_size(target.facts->vendor == Vendor::nvidia ? 128 : 256);
  return local_tile(target, type, items, sum_bytes_of(target, type));
}

TileLadder ladder_of(const Target& target, Type type, const GpuTile& largest,
                     std::initializer_list<GpuTile> others) {
  TileLadder ladder;
  const auto& tuned = tuned_blocking(target, type);
  const GpuTile first = tuned && fits(target, type, {*tuned}) ? GpuTile{*tuned} : largest;
  if (fits(target, type, first)) ladder.add(first);
  // The tuner has timed its tile against the larger ones, which estimates must not bring back.
  for (const GpuTile& tile : others) {
    const bool is_smaller = tile.rows() * tile.cols() < first.rows() * first.cols();
    if (fits(target, type, tile) && (is_smaller || first.subgroup > 0)) ladder.add(tile);
  }
  return ladder;
}

std::vector<Blocking> those_that_fit(const Target& target, Type type, std::vector<Blocking> tiles) {
  std::erase_if(tiles, [&](const Blocking& tile) {
    return target.max_group_size < smallest_group || !fits(target, type, {tile});
  });
  return tiles;
}

}  // namespace

Count GpuTile::local_bytes(Count element_bytes) const {
  // The engine's panels hold halves, with 16 bytes between bundles of at least 256.
  if (engine != 0) return 2 * (rows() + cols()) * depth * 2 * 17 / 16;
  // Two panels of each operand. The skew adds under 32 elements, or a vector per run, to each.
  const Count skew = std::max<Count>(32, depth);
  return subgroup > 0 ? 0 : 2 * ((rows() + cols()) * depth + 2 * skew) * element_bytes;
}

TileLadder tile_ladder(const Target& target, Type type) {
  if (target.max_group_size < smallest_group) return {};
  return family_of(target.family).tiles(target, type);
}

// Rows of A that run along k take more registers than 64 sums leave of 128, if B's columns do too.
// Where there can be 256, today's compiler needs them for A alone.
GpuTile for_layouts(const Target& target, GpuTile tile, bool a_along_k, bool b_along_k) {
  const bool is_full =
      tile.subgroup == 8 && tile.registers == 0 && tile.vectors * tile.columns == 64;
  if (!is_full || !a_along_k) return tile;
  if (has_large_register_file(*target.facts)) {
    tile.registers = large_register_file;
  } else if (b_along_k) {
    tile.columns = 12;
  }
  return tile;
}

// The local tile is for a C smaller than one block.
TileLadder subgroup_ladder(const Target& target, Type type) {
  const GpuTile largest = largest_subgroup_tile(target, type);
  const GpuTile local = local_tile(target, type, smallest_group, 64);
  if (largest.engine != 0)
    return ladder_of(target, type, largest, {small_engine_tile(target), local});
  return ladder_of(target, type, largest, {local});
}

TileLadder local_ladder(const Target& target, Type type) {
  const Count sum_bytes = std::min<Count>(sum_bytes_of(target, type), 256);
  return ladder_of(target, type, largest_local_tile(target, type),
                   {local_tile(target, type, target.group_size(128), sum_bytes / 2),
                    local_tile(target, type, smallest_group, sum_bytes / 4)});
}

std::vector<Blocking> subgroup_candidates(const Target& target, Type type) {
  std::vector<Blocking> tiles{largest_subgroup_tile(target, type)};
  if (has_engine_for(target, type)) {
    for (const Count cols : {256, 128}) {
      for (const Count rows : {256, 128}) tiles.push_back(engine_tile(target, rows, cols));
    }
    tiles.push_back(small_engine_tile(target));
    return those_that_fit(target, type, tiles);
  }
  if (has_large_float_tile(target, type)) {
    for (const Count across : {2, 4}) {
      for (const Count registers : {Count{0}, large_register_file}) {
        GpuTile tile = large_float_tile(target);
        tile.across = across;
        tile.registers = registers;
        tiles.push_back(tile);
      }
    }
  }
  for (const Count shrink : {1, 2}) {
    for (const Count across : {2, 4}) {
      for (const Count size : {8, 16}) {
        GpuTile tile = subgroup_tile(target, type, size, shrink);
        tile.across = across;
        if (has_subgroup_size(*target.facts, size)) tiles.push_back(tile);
      }
    }
  }
  // Release 0.1.0 started from this tile, and its tuning files name it where nothing beat it.
  if (has_large_float_tile(target, type)) {
    std::erase(tiles, subgroup_tile(target, type, narrowest_subgroup(*target.facts)));
  }
  return those_that_fit(target, type, tiles);
}

std::vector<Blocking> local_candidates(const Target& target, Type type) {
  std::vector<Blocking> tiles{largest_local_tile(target, type)};
  for (const Count depth : {8, 16}) {
    for (const Count items : {256, 128, 64}) {
      for (const Count sum_bytes : {512, 256, 128, 64}) {
        if (sum_bytes > 2 * sum_bytes_of(target, type)) continue;
        tiles.push_back(local_tile(target, type, items, sum_bytes, depth));
      }
    }
  }
  return those_that_fit(target, type, tiles);
}

}  // namespace cltile::plan
