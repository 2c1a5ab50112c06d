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

KernelSpec squares_kernel(const Target& target, Type type, Count side) {
  return {"gemm/squares.cl", "gemm_squares", target, type, side, target.group_size(128)};
}

// Of a work-item's square in gemm/squares.cl. Wider elements would outgrow the registers.
Count longest_square_side(const Target& target, Type type) {
  return target.element_bytes(type) == 4 ? 4 : 2;
}

// Which operands are contiguous along k.
struct Layouts {
  bool a_along_k, b_along_k;
};

Layouts layouts_of(const GemmProblem& problem) {
  return {problem.a.row_step != 1, problem.b.row_step == 1};
}

// gemm/engine_2d.cl has one size of block.
bool can_read_2d(const Target& target, const GpuTile& tile) {
  return tile.engine != 0 && target.facts->block_io_2d && tile.block_rows() == 64;
}

// Only sub-group kernels are built for each pair of layouts.
KernelSpec tiled_kernel(const Target& target, Type type, const GpuTile& tile, Layouts layouts,
                        bool reads_2d = false) {
  using Source = std::pair<std::string_view, std::string_view>;
  const auto [file, name] = tile.subgroup == 0 ? Source("gemm/local.cl", "gemm_local")
                            : tile.engine == 0 ? Source("gemm/subgroup.cl", "gemm_subgroup")
                            : reads_2d         ? Source("gemm/engine_2d.cl", "gemm_engine_2d")
                                       : Source("gemm/engine_local.cl", "gemm_engine_local");
  KernelSpec kernel = KernelSpec(file, name, target, type, tile.width, tile.group_size())
                          .with({{"VECTORS", tile.vectors},
                                 {"COLUMNS", tile.columns},
                                 {"DOWN", tile.down},
                                 {"ACROSS", tile.across},
                                 {"DEPTH", tile.depth}});
  if (tile.subgroup == 0) return kernel;
  if (tile.registers != 0) {
    kernel = kernel.with({{"REGISTERS", tile.registers}});
    if (has_large_register_file(*target.facts)) kernel = kernel.with_large_register_file();
  }
  return kernel.with({{"SUBGROUP", tile.subgroup},
                      {"A_ALONG_K", layouts.a_along_k},
                      {"B_ALONG_K", layouts.b_along_k}});
}

// One way to share C among work-groups.
struct Tiling {
  Count rows, cols, group_size;
  double weight;        // the time of a multiply-add, where 1 is the peak rate
  Count wave;           // the groups that fill the device
  Count shortest_part;  // of k: a shorter one costs more than it gains
  Count speedup = 1;    // of the matrix engine. Launches are cut as if there were none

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
          128,
          tile.engine != 0 ? tile.columns / 4 : 1};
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
  const double products =
      static_cast<double>(slots) * tiling.work(split.depth / tiling.speedup + start_and_finish);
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
  const bool takes_any_size = tile.subgroup == 0 || tile.engine != 0;
  return can_feed(problem.a) && can_feed(problem.b) && (takes_any_size || holds_a_block);
}

// Whether gemm/engine_2d.cl can expect to read all of an operand, seen as lines by k, in blocks.
// It goes by sizes and by remainders modulo 16, which a self-test's sample can share.
bool suits_2d_reads(const Shape& lines, bool along_k, Count block_lines) {
  constexpr Count cache_line = 32;  // in halves: a surface may start this much earlier
  const Count pitch = along_k ? lines.row_step : lines.col_step;
  const bool holds_blocks =
      along_k ? lines.rows >= block_lines && lines.cols >= 2 * cache_line
              : lines.rows >= block_lines + cache_line && lines.cols >= 32 && lines.rows % 2 == 0;
  return holds_blocks && lines.offset % 2 == 0 && pitch > 0 && pitch % 8 == 0;
}

GpuTile fitted(const Target& target, const GemmProblem& problem, const GpuTile& tile) {
  const auto [a_along_k, b_along_k] = layouts_of(problem);
  return for_layouts(target, tile, a_along_k, b_along_k);
}

Method tiled_method(const Target& target, const GemmProblem& problem, const GpuTile& tile) {
  const Layouts layouts = layouts_of(problem);
  const bool reads_2d = can_read_2d(target, tile) &&
                        suits_2d_reads(problem.a, layouts.a_along_k, tile.block_rows()) &&
                        suits_2d_reads(problem.b.transposed(), layouts.b_along_k, tile.columns);
  return {tiled_kernel(target, problem.type, tile, layouts, reads_2d), tiling_of(target, tile)};
}

// The tile that is being timed or tested, if it can compute this product.
std::optional<GpuTile> exclusive_tile(const Target& target, const GemmProblem& problem) {
  const auto& tuned = tuned_blocking(target, problem.type);
  if (!tuned || !tuning_of(target).exclusive) return {};
  const GpuTile tile = fitted(target, problem, {*tuned});
  return can_compute(tile, problem) ? std::optional(tile) : std::nullopt;
}

// None for a tiny product.
std::optional<Method> choose_method(const Target& target, const GemmProblem& problem) {
  if (const auto tile = exclusive_tile(target, problem))
    return tiled_method(target, problem, *tile);
  if (problem.m() * problem.n() <= tiny_gemm_area && problem.k() <= tiny_gemm_depth) return {};
  if (std::min(problem.m(), problem.n()) <= thin_gemm_side) return thin_method(target, problem);

  std::optional<GpuTile> best;
  double shortest = std::numeric_limits<double>::infinity();
  for (const GpuTile& rung : tile_ladder(target, problem.type)) {
    const GpuTile tile = fitted(target, problem, rung);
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

// A deep batch of small products goes to gemm/squares.cl, unless they fill their tiles well.
std::optional<GemmPlan> plan_squares(const Target& target, const GemmProblem& problem,
                                     const std::optional<Method>& tiled) {
  const Count m = problem.m(), n = problem.n(), shortest = std::min({m, n, problem.k()});
  const Count longest_side = longest_square_side(target, problem.type);
  const Count side = shortest >= longest_side ? longest_side : 2;
  const Count squares = divide_up(m, side) * divide_up(n, side);
  const bool is_small = std::max(m, n) <= batch_gemm_side && problem.k() <= 2 * batch_gemm_side;
  const bool is_deep =
      problem.batch() >= 8 && 2 * squares * problem.batch() >= busy_work_items(target);
  if (!is_small || !is_deep || shortest < side || !is_dense(problem.a) || !is_dense(problem.b) ||
      problem.region() != Region::whole || target.emulates(problem.type) ||
      exclusive_tile(target, problem)) {
    return {};
  }
  const auto square_work = static_cast<double>(side * side) * (1 + 4.0 / static_cast<double>(side));
  if (tiled) {
    const Tiling& tiling = tiled->tiling;
    const double tiled_work = static_cast<double>(tiling.tiles_in_one(problem)) * tiling.work(1);
    // Where both operands run along k, each load touches twice the cache lines. That shows only
    // once the products are too long for memory to limit them.
    const auto [a_along_k, b_along_k] = layouts_of(problem);
    const double margin = a_along_k && b_along_k && problem.k() >= 48 ? 1.25 : 0.75;
    if (tiled_work < static_cast<double>(squares) * square_work * margin) return {};
  }
  const KernelSpec kernel = squares_kernel(target, problem.type, side);
  const Count group = kernel.group_size();
  const double group_work =
      static_cast<double>(group) * (square_work * static_cast<double>(problem.k()) +
                                    static_cast<double>(side * side) * access_weight);
  GemmCut cut = gemm_cut(side, side, 1, 1, problem.k());
  cut.tiles = static_cast<int>(squares);
  return GemmPlan{.product = {kernel, divide_up(squares * problem.batch(), group),
                              groups_per_launch(target, problem.type, group, group_work)},
                  .cut = cut};
}

GemmPlan plan_gpu_gemm(const Target& target, const GemmProblem& problem) {
  const std::optional<Method> method = choose_method(target, problem);
  if (const auto plan = plan_squares(target, problem, method)) return *plan;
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
  for (Count side = 2; side <= longest_square_side(target, type); side *= 2) {
    if (!target.emulates(type)) kernels.push_back(squares_kernel(target, type, side));
  }
  for (const GpuTile& rung : tile_ladder(target, type)) {
    for (int pair = 0; pair < (rung.subgroup > 0 ? 4 : 1); ++pair) {
      const Layouts layouts{pair / 2 == 1, pair % 2 == 1};
      const GpuTile tile = for_layouts(target, rung, layouts.a_along_k, layouts.b_along_k);
      kernels.push_back(tiled_kernel(target, type, tile, layouts));
      if (can_read_2d(target, tile))
        kernels.push_back(tiled_kernel(target, type, tile, layouts, true));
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
