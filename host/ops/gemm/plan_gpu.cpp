#include "host/ops/gemm/plan_gpu.hpp"

#include <cmath>
#include <limits>

#include "host/plan/gpu_pace.hpp"
#include "host/plan/gpu_tiles.hpp"

namespace cltile::plan {
namespace {

constexpr Count thin_columns = 4;

KernelSpec tiny_kernel(const Target& target, Type type) {
  return {"gemm/small.cl", "gemm_small", target, type, 1, sweep_group_size(target)};
}

KernelSpec thin_kernel(const Target& target, Type type, Count columns) {
  return KernelSpec("gemm/local_thin.cl", "gemm_local_thin", target, type, 1,
                    target.group_size(128))
      .with({{"VECTORS", 1}, {"COLUMNS", columns}});
}

// Only the sub-group kernel is built for each pair of layouts.
KernelSpec tiled_kernel(const Target& target, Type type, const GpuTile& tile, bool a_along_k,
                        bool b_along_k) {
  const bool is_local = tile.subgroup == 0;
  const KernelSpec kernel = KernelSpec(is_local ? "gemm/local.cl" : "gemm/subgroup.cl",
                                       is_local ? "gemm_local" : "gemm_subgroup", target, type,
                                       tile.width, tile.group_size())
                                .with({{"VECTORS", tile.vectors},
                                       {"COLUMNS", tile.columns},
                                       {"DOWN", tile.down},
                                       {"ACROSS", tile.across},
                                       {"DEPTH", tile.depth}});
  if (is_local) return kernel;
  return kernel.with(
      {{"SUBGROUP", tile.subgroup}, {"A_ALONG_K", a_along_k}, {"B_ALONG_K", b_along_k}});
}

// One way to share C among work-groups.
struct Tiling {
  Count rows, cols, group_size;
  double weight;        // the time of a multiply-add, where 1 is the peak rate
  Count wave;           // the groups that fill the device
  Count shortest_part;  // of k: a shorter one costs more than it gains

  Count tiles_in_one(const GemmProblem& problem) const {
    if (problem.region() == Region::whole) {
      return divide_up(problem.m(), rows) * divide_up(problem.n(), cols);
    }
    const bool is_lower = problem.region() == Region::lower;
    const auto width = static_cast<int>(is_lower ? rows : cols);
    const auto length = static_cast<int>(is_lower ? cols : rows);
    Count count = 0;
    for (int line = 0; line < divide_up(problem.n(), width); ++line) {
      count += abi::tiles_in_line(line, problem.c.rows, width, length);
    }
    return count;
  }
  Count tiles(const GemmProblem& problem) const { return tiles_in_one(problem) * problem.batch(); }
  double work(Count depth) const { return static_cast<double>(rows * cols * depth) * weight; }
};

// Loads weigh more where a work-item does little with each.
Tiling tiling_of(const Target& target, const GpuTile& tile) {
  const auto sums = static_cast<double>(tile.item_rows() * tile.columns);
  const auto loads = static_cast<double>(tile.item_rows() + (tile.subgroup > 0 ? 1 : tile.columns));
  return {tile.rows(),
          tile.cols(),
          tile.group_size(),
          1 + 2 * loads / sums,
          divide_up(busy_work_items(target), tile.group_size()),
          128};
}

// The parts of k that it takes for a wave of groups to fit one launch.
Count parts_for_short_launches(const Target& target, const GemmProblem& problem,
                               const Tiling& tiling) {
  const double deepest = launch_budget(target, problem.type) / tiling.work(tiling.wave);
  return divide_up(problem.k(), std::max(static_cast<Count>(deepest), tiling.shortest_part));
}

Count sums_in_scratch(const Target& target, Type type) {
  return gemm_scratch_limit / target.element_bytes(type);
}

struct SplitOfK {
  Count parts, depth;
};

SplitOfK split_of_k(const Target& target, const GemmProblem& problem, const Tiling& tiling) {
  constexpr Count most_for_speed = 256;  // one work-item adds up all of an element's parts
  const Count for_speed = std::min(
      {tiling.wave / tiling.tiles(problem), problem.k() / tiling.shortest_part, most_for_speed});
  const Count wanted = std::max(for_speed, parts_for_short_launches(target, problem, tiling));
  const Count room = sums_in_scratch(target, problem.type) / problem.c.element_count();
  const Count parts = std::min(wanted, room);
  if (parts <= 1) return {1, problem.k()};
  // Whole panels, which also keeps every part aligned.
  const Count depth = round_up(divide_up(problem.k(), parts), 16);
  return {divide_up(problem.k(), depth), depth};
}

// In multiply-adds at the peak rate.
double estimated_time(const Target& target, const GemmProblem& problem, const Tiling& tiling) {
  constexpr Count start_and_finish = 32;  // in steps of k
  constexpr double second_launch = 4000;  // in multiply-adds per work-item
  constexpr double memory_access = 32;
  const SplitOfK split = split_of_k(target, problem, tiling);
  const Count groups = tiling.tiles(problem) * split.parts;
  // Under half a wave, groups run no faster for being fewer.
  const Count slots = round_up(groups, divide_up(tiling.wave, 2));
  const double products = static_cast<double>(slots) * tiling.work(split.depth + start_and_finish);
  if (split.parts == 1) return products;
  return products + second_launch * static_cast<double>(busy_work_items(target)) / 4 +
         memory_access * static_cast<double>(problem.c.element_count() * split.parts);
}

struct Method {
  KernelSpec kernel;
  Tiling tiling;
};

GemmPlan plan_tiny(const Target& target, const GemmProblem& problem) {
  const auto [launch, sweep] = plan_sweep(target, tiny_kernel(target, problem.type), problem.c,
                                          {.work_per_element = problem.k()});
  return {.product = launch, .cut = gemm_cut(sweep.rows, sweep.cols, sweep.items, 1, problem.k())};
}

Method thin_method(const Target& target, const GemmProblem& problem) {
  const bool flipped = problem.m() < problem.n();
  const Shape large = flipped ? problem.b.transposed() : problem.a;
  const Count columns = std::min(problem.m(), problem.n()) == 1 ? 1 : thin_columns;
  const KernelSpec kernel = thin_kernel(target, problem.type, columns);
  const Count group = kernel.group_size();

  // At least 32 neighbours lie along the contiguous direction, where there are that many.
  const Count wanted_lanes = large.runs_along_rows() ? std::min<Count>(problem.k() / 4, 32)
                                                     : std::min(problem.k() / 16, group / 32);
  const Count lanes = floor_power_of_two(std::clamp<Count>(wanted_lanes, 1, group));
  const Count rows = std::min(group / lanes, floor_power_of_two(2 * Count{large.rows} - 1));
  constexpr double memory_bound_weight = 16;
  // Hiding the latency of memory takes many more work-items than arithmetic does.
  const Count wave = divide_up(4 * busy_work_items(target), group);
  const Tiling tiling{
      flipped ? columns : rows, flipped ? rows : columns, group, memory_bound_weight, wave,
      32 * (group / rows)};
  return {kernel, tiling};
}

bool is_dense(const Shape& shape) { return shape.row_step == 1 || shape.col_step == 1; }

bool can_compute(const GpuTile& tile, const GemmProblem& problem) {
  const auto can_feed = [&](const Shape& shape) {
    return is_dense(shape) || (tile.subgroup == 0 && std::min(shape.rows, shape.cols) == 1);
  };
  const bool holds_a_block = problem.m() >= tile.block_rows() && problem.n() >= tile.columns;
  return can_feed(problem.a) && can_feed(problem.b) && (tile.subgroup == 0 || holds_a_block);
}

Method tiled_method(const Target& target, const GemmProblem& problem, const GpuTile& tile) {
  const bool a_along_k = problem.a.row_step != 1;
  const bool b_along_k = problem.b.row_step == 1;
  return {tiled_kernel(target, problem.type, tile, a_along_k, b_along_k), tiling_of(target, tile)};
}

// None for a tiny product.
std::optional<Method> choose_method(const Target& target, const GemmProblem& problem) {
  if (const auto& tuned = tuned_blocking(target, problem.type);
      tuned && tuning_of(target).exclusive && can_compute({*tuned}, problem)) {
    return tiled_method(target, problem, {*tuned});
  }
  if (problem.m() * problem.n() <= tiny_gemm_area && problem.k() <= tiny_gemm_depth) return {};
  if (std::min(problem.m(), problem.n()) <= thin_gemm_side) return thin_method(target, problem);

  std::optional<GpuTile> best;
  double shortest = std::numeric_limits<double>::infinity();
  for (const GpuTile& tile : tile_ladder(target, problem.type)) {
    if (!can_compute(tile, problem)) continue;
    const Tiling tiling = tiling_of(target, tile);
    // A large C goes to the first tile, which may have been measured to be the fastest.
    const bool is_large = problem.m() >= 8 * tiling.rows && problem.n() >= 8 * tiling.cols &&
                          tiling.tiles(problem) >= 4 * tiling.wave;
    const double time = is_large && !best ? 0 : estimated_time(target, problem, tiling);
    if (time >= shortest) continue;
    shortest = time;
    best = tile;
  }
  return best ? tiled_method(target, problem, *best) : thin_method(target, problem);
}

GemmPlan plan_gpu_gemm(const Target& target, const GemmProblem& problem) {
  const std::optional<Method> method = choose_method(target, problem);
  if (!method) return plan_tiny(target, problem);
  const auto& [kernel, tiling] = *method;
  const SplitOfK split = split_of_k(target, problem, tiling);
  const Count at_once =
      groups_per_launch(target, problem.type, tiling.group_size, tiling.work(split.depth));
  GemmCut cut = gemm_cut(tiling.rows, tiling.cols, 1, split.parts, split.depth);
  cut.tiles = static_cast<int>(tiling.tiles_in_one(problem));
  return {.product = {kernel, tiling.tiles(problem) * split.parts, at_once}, .cut = cut};
}

std::optional<GemmBlock> gpu_gemm_block(const Target& target, const GemmProblem& problem) {
  // A product can take a whole work-group, and drivers count work-items in 32 bits.
  constexpr Count deepest_batch = Count{1} << 22;
  if (problem.batch() > deepest_batch) {
    return GemmBlock{problem.m(), problem.n(), problem.k(), deepest_batch};
  }
  // Where k must be split to keep launches short, the parts of a block must fit scratch memory.
  if (problem.multiply_adds() < launch_budget(target, problem.type)) return {};
  const std::optional<Method> method = choose_method(target, problem);
  if (!method) return {};
  const Tiling& tiling = method->tiling;
  const Count parts = parts_for_short_launches(target, problem, tiling);
  const Count room = sums_in_scratch(target, problem.type) / parts;
  if (parts == 1 || problem.c.element_count() <= room || tiling.tiles(problem) == 1) return {};

  const auto whole_tiles = [](Count most, Count tile, Count extent) {
    return std::min(std::max(most / tile * tile, tile), extent);
  };
  const auto side = static_cast<Count>(std::sqrt(room));
  const Count rows = whole_tiles(std::max(side, room / problem.n()), tiling.rows, problem.m());
  const Count cols = whole_tiles(room / rows, tiling.cols, problem.n());
  return GemmBlock{rows, cols, problem.k(), std::max<Count>(room / (rows * cols), 1)};
}

std::vector<KernelSpec> gpu_gemm_kernels(const Target& target, Type type) {
  std::vector kernels{tiny_kernel(target, type), thin_kernel(target, type, 1),
                      thin_kernel(target, type, thin_columns)};
  for (const GpuTile& tile : tile_ladder(target, type)) {
    for (int layouts = 0; layouts < (tile.subgroup > 0 ? 4 : 1); ++layouts) {
      kernels.push_back(tiled_kernel(target, type, tile, layouts / 2 == 1, layouts % 2 == 1));
    }
  }
  return kernels;
}

// A triangle must leave out whole tiles, and its elements are finished one at a time.
bool mirror_pays_on_gpu(Count n, Count k) { return n > 64 && k >= 256; }

}  // namespace

const GemmPlanner gpu_gemm_planner{plan_gpu_gemm, gpu_gemm_block, gpu_gemm_kernels,
                                   mirror_pays_on_gpu};

}  // namespace cltile::plan
