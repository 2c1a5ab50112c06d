// gemm plans for the CPU family.
#include <algorithm>

#include "host/ops/gemm/plan_division.hpp"
#include "host/plan/cpu_blocking.hpp"
#include "host/plan/register_tile.hpp"

namespace cltile::plan {
namespace {

// Up to this many columns of C, the time goes into reading A, not into multiplying.
constexpr Count thin_side = 24;
constexpr Count batch_side = 128;
constexpr Count square_side = 4;
constexpr Count first_cache_bytes = 32 * kibibyte;

/// The register tile, and the block of A that stays in the second-level cache.
struct Packing {
  RegisterTile tile;
  Count depth;
  Count slivers;
};

Packing packing_for(const Target& target, Type type) {
  const Blocking blocking = cpu_blocking(target, type);
  return {{blocking.width, blocking.vectors, blocking.columns}, blocking.depth, blocking.slivers};
}

KernelSpec blocked_kernel(const Target& target, Type type) {
  const RegisterTile tile = packing_for(target, type).tile;
  return KernelSpec("gemm/cpu.cl", "gemm_cpu", target, type, tile.width, 1)
      .with({{"VECTORS", tile.vectors}, {"COLUMNS", tile.columns}});
}

KernelSpec squares_kernel(const Target& target, Type type) {
  return {"gemm/small.cl", "gemm_small", target, type, square_side, 1};
}

Count dot_rows(const Target& target, Type type) {
  return std::max<Count>(4 - target.planes(type), 1);
}

KernelSpec dot_kernel(const Target& target, Type type) {
  return KernelSpec("gemm/dot.cl", "gemm_dot", target, type, target.vector_width(type), 1)
      .with({{"ROWS", dot_rows(target, type)}});
}

// A C no higher than a vector takes the narrowest that holds it.
KernelSpec batch_kernel(const Target& target, Type type, Count rows) {
  const Count widest = target.vector_width(type);
  const Count width = std::min(floor_power_of_two(2 * std::max<Count>(rows, 4) - 1), widest);
  return KernelSpec("gemm/batch.cl", "gemm_batch", target, type, width, 1)
      .with({{"LOW", rows <= widest},
             {"SIDE", batch_side},
             {"SUMS", target.vector_registers() * 3 / 4}});
}

bool computes_as_stored(const Target& target, Type type) {
  return target.hardware_type(type) == real_type(type);
}

bool has_batch_kernels(const Target& target, Type type) {
  return !is_complex(type) && computes_as_stored(target, type);
}

bool fits_in(Count bytes, const Shape& shape, Type type) {
  const Count span =
      (shape.rows - 1) * std::abs(shape.row_step) + (shape.cols - 1) * std::abs(shape.col_step);
  return span < bytes / static_cast<Count>(size_of(type));
}

bool fits_first_cache(const Shape& shape, Type type) {
  return fits_in(first_cache_bytes, shape, type);
}

// Whole products for every core, each so small that it is read in place.
bool suits_batch(const Target& target, const GemmProblem& problem) {
  const auto& [type, a, b, c, computed] = problem;
  const auto is_small = [&](const Shape& shape) {
    return fits_in(2 * first_cache_bytes, shape, problem.type) &&
           std::max(shape.rows, shape.cols) <= batch_side;
  };
  return has_batch_kernels(target, type) && problem.region() == Region::whole &&
         problem.batch() >= std::max<Count>(4 * target.compute_units(), 32) && c.rows > 1 &&
         a.row_step == 1 && c.row_step == 1 && is_small(a) && is_small(b) && is_small(c);
}

// Whether gemm/cpu.cl can take the very numbers that lie in this matrix as its B.
bool needs_no_conversion(const Target& target, Type type, const Shape& shape) {
  return computes_as_stored(target, type) && shape.conjugate == 0;
}

// Each element of C costs a sum across a vector, so k must be long. Columns that fill a vector do
// better as the rows of the transposed problem, if A can serve as its B.
bool suits_dot(const Target& target, const GemmProblem& problem) {
  const Count most_cols = needs_no_conversion(target, problem.type, problem.a)
                              ? std::max<Count>(target.vector_width(problem.type), 8) - 1
                              : thin_side;
  return problem.a.col_step == 1 && problem.b.row_step == 1 && problem.n() <= most_cols &&
         problem.k() >= 32 * problem.n();
}

// C is lower than a vector, and has little else that would pay for packing.
bool suits_squares(const Target& target, const GemmProblem& problem) {
  const Count side = std::max<Count>(target.vector_width(problem.type) - 1, square_side);
  return problem.m() <= side && std::min(problem.n(), problem.k()) <= side;
}

// The long operand of a thin product is best read just as it lies. If it runs along k, it becomes A
// for the dot kernel, or else B. If not, it becomes A. But a transposed C is written by elements,
// which takes a long k to pay for.
bool prefers_transposed(const Target& target, const GemmProblem& problem) {
  if (suits_batch(target, problem)) return false;
  if (suits_batch(target, problem.transposed())) return true;
  if (std::min(problem.m(), problem.n()) > thin_side || problem.k() < 32) return false;
  const bool is_wide = problem.n() > problem.m();
  const GemmProblem tall = is_wide ? problem.transposed() : problem;
  if (suits_dot(target, tall)) return is_wide;
  if (fits_first_cache(tall.a, tall.type)) return is_wide && tall.n() <= square_side;
  const bool runs_tall =
      !tall.a.runs_along_rows() || !needs_no_conversion(target, tall.type, tall.a);
  return is_wide == runs_tall;
}

GemmPlan plan_unpacked(const Target& target, const GemmProblem& problem, const KernelSpec& kernel,
                       TaskSides unit) {
  Division division(target, problem, unit);
  // Parts of a long k stay in cache while they are read again, and round less than one long sum.
  division.limit_depth(16 * kibibyte);
  return {.product = {kernel, division.tasks()}, .cut = division.cut()};
}

struct BlockSides {
  Count rows, depth;
};

// The most of A that gemm/cpu.cl takes at a time.
BlockSides block_of_a(const Target& target, const GemmProblem& problem, TaskSides task,
                      bool packs_b) {
  const auto [tile, usual_depth, slivers] = packing_for(target, problem.type);
  if (task.cols > thin_side) {
    // A low A leaves room for longer runs of B, and a short k for longer runs of C.
    const Count elements = slivers * tile.rows() * usual_depth;
    const Count depth =
        std::clamp(elements / task.rows, usual_depth, usual_depth * (packs_b ? 1 : 8));
    return {elements / std::min(depth, task.depth), depth};
  }
  // A streams from memory, a few of its rows or columns at a time.
  if (problem.a.runs_along_rows()) return {tile.rows(), 4 * usual_depth};
  const Count elements = first_cache_bytes / 2 / target.element_bytes(problem.type);
  const Count streams = task.cols <= 6 ? 8 : task.cols <= 12 ? 16 : 32;
  const Count depth = std::max(std::min(elements / task.rows, usual_depth), streams);
  return {elements / std::min(depth, task.depth), depth};
}

// The XᵀX of a narrow X does too little with each element to repay packing it. A few of its rows
// stay in cache as they lie, unless their stride crowds them into a few of its sets.
bool is_narrow_triangle(const Target& target, const GemmProblem& problem, TaskSides task) {
  const auto& [type, a, b, c, computed] = problem;
  const Count stride = std::abs(a.col_step) * static_cast<Count>(size_of(type));
  return problem.region() != Region::whole && task.rows >= a.rows && task.cols == a.rows &&
         !is_complex(type) && needs_no_conversion(target, type, b) && a.row_step == 1 &&
         b.col_step == 1 && b.row_step == a.col_step && a.rows >= target.vector_width(type) &&
         stride < 2 * kibibyte && stride != kibibyte && task.depth >= 256;
}

// An operand is packed if it must be, or if reading it again and again costs shuffles or misses.
GemmCut blocked_cut(const Target& target, const GemmProblem& problem, const Division& division) {
  const RegisterTile tile = packing_for(target, problem.type).tile;
  const auto& [type, a, b, c, computed] = problem;
  const TaskSides task = division.sides();
  GemmCut cut = division.cut();
  if (is_narrow_triangle(target, problem, task)) {
    cut.block_rows = cut.tile_rows;
    cut.block_depth = 48;
    return cut;
  }
  const bool a_has_vectors =
      !target.emulates(type) && a.conjugate == 0 && a.row_step == 1 && a.rows >= tile.width;
  const bool is_a_cheap = !is_complex(type) && fits_first_cache(a, type);
  const bool packs_a = !a_has_vectors || (task.cols > thin_side && !is_a_cheap);
  const bool packs_b =
      !needs_no_conversion(target, type, b) || (b.runs_along_rows() && !fits_first_cache(b, type));
  const BlockSides block = block_of_a(target, problem, task, packs_b);

  cut.block_rows = static_cast<std::int32_t>(even_piece(task.rows, block.rows, tile.rows()));
  cut.block_depth = static_cast<std::int32_t>(even_piece(task.depth, block.depth, tile.width));
  cut.packs_a = packs_a;
  cut.packs_b = packs_b;
  return cut;
}

GemmPlan plan_blocked(const Target& target, const GemmProblem& problem) {
  const RegisterTile tile = packing_for(target, problem.type).tile;
  const Count element_bytes = target.element_bytes(problem.type);
  Division division(target, problem, {tile.rows(), tile.columns, tile.width},
                    problem.region() != Region::whole);
  const Count limit = gemm_scratch_limit - division.sums_bytes();
  const Count budget = std::min(8 * mebibyte, limit / division.cores());
  GemmCut cut = blocked_cut(target, problem, division);
  const auto workspace_elements = [&] {
    return abi::gemm_workspace(cut, tile.width).size * tile.width;
  };
  while (workspace_elements() > budget / element_bytes && division.halve_tile()) {
    cut = blocked_cut(target, problem, division);
  }
  // Where workspaces are small, each task has its own, so that any core can take it.
  const Count bytes = workspace_elements() * element_bytes;
  const auto fitting = [&](Count room) { return room / std::max<Count>(bytes, 1); };
  const Count workers =
      std::min({division.tasks(), std::max(division.cores(), fitting(mebibyte)), fitting(limit)});
  return {.product = {blocked_kernel(target, problem.type), workers},
          .cut = cut,
          .workspace_bytes = workers * bytes};
}

GemmPlan plan_oriented(const Target& target, const GemmProblem& problem) {
  const Type type = problem.type;
  if (suits_batch(target, problem)) {
    return plan_unpacked(target, problem, batch_kernel(target, type, problem.m()),
                         {problem.m(), problem.n(), problem.k()});
  }
  if (suits_dot(target, problem)) {
    return plan_unpacked(target, problem, dot_kernel(target, type),
                         {dot_rows(target, type), problem.n(), target.vector_width(type)});
  }
  if (suits_squares(target, problem)) {
    return plan_unpacked(target, problem, squares_kernel(target, type),
                         {square_side, square_side, 1});
  }
  return plan_blocked(target, problem);
}

GemmPlan plan_cpu_gemm(const Target& target, const GemmProblem& problem) {
  const bool transposes = prefers_transposed(target, problem);
  GemmPlan plan = plan_oriented(target, transposes ? problem.transposed() : problem);
  plan.transposes = transposes;
  return plan;
}

std::vector<KernelSpec> cpu_gemm_kernels(const Target& target, Type type) {
  std::vector kernels{blocked_kernel(target, type), squares_kernel(target, type),
                      dot_kernel(target, type)};
  if (!has_batch_kernels(target, type)) return kernels;
  const Count widest = target.vector_width(type);
  for (Count rows = std::min<Count>(4, widest); rows <= 2 * widest; rows *= 2) {
    kernels.push_back(batch_kernel(target, type, rows));
  }
  return kernels;
}

std::optional<GemmBlock> no_block(const Target& /*target*/, const GemmProblem& /*problem*/) {
  return {};
}

// Tiles on the diagonal waste about 7 rows, and an element's image costs about 32 of its terms.
bool mirror_pays_on_cpu(Count n, Count k) { return k * (n - 14) > 64 * (n + 32); }

}  // namespace

const GemmPlanner cpu_gemm_planner{plan_cpu_gemm, no_block, cpu_gemm_kernels, mirror_pays_on_cpu};

}  // namespace cltile::plan
