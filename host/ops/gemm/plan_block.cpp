#include "host/ops/gemm/plan_block.hpp"

#include <algorithm>

#include "host/ops/add/plan.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/gemm/plan_pairs.hpp"

namespace cltile::plan {
namespace {

// No gemm kernel's loops take more turns than this for a step of k.
constexpr Count turns_per_step = 16;

Count deepest_product(const Target& target) {
  return target.loop_limit == 0 ? max_extent : divide_up(target.loop_limit, turns_per_step);
}

}  // namespace

std::optional<GemmBlock> gemm_block(const Target& target, const GemmProblem& problem) {
  const Count deepest = deepest_product(target);
  if (problem.k() <= deepest && !multiplies_in_pairs(target, problem)) {
    return gemm_planner(target).block(target, problem);
  }

  // Also keeps a launch short when every sum of an emulated product takes the slow way.
  constexpr Count unit = 16;
  const Count side = is_complex(problem.type) ? 512 : 768;
  const Count rows = even_piece(problem.m(), side, unit);
  const Count cols = even_piece(problem.n(), side, unit);
  const Count most_depth = std::min(2 * side * side / (rows + cols), deepest) / unit * unit;
  const Count depth = even_piece(problem.k(), most_depth, unit);
  const Count items = std::max<Count>(3 * side * side / ((rows + cols) * depth + rows * cols), 1);
  const bool is_whole = problem.m() <= rows && problem.n() <= cols && problem.k() <= depth &&
                        problem.batch() <= items;
  return is_whole ? std::nullopt : std::optional(GemmBlock{rows, cols, depth, items});
}

std::vector<KernelSpec> all_gemm_kernels(const Target& target, Type type) {
  std::vector<KernelSpec> kernels = gemm_kernels(target, type);
  const auto add = [&](const std::vector<KernelSpec>& more) {
    kernels.insert(kernels.end(), more.begin(), more.end());
  };
  add(pair_gemm_kernels(target, type));
  add(same_type_copy_kernels(target, type));
  add(add_kernels(target, type));                         // for a triangle in blocks
  if (target.loop_limit != 0 && is_storage_only(type)) {  // staged
    add(gemm_kernels(target, computed_type(type)));
    add(copy_kernels(target, computed_type(type)));
    add(copy_kernels(target, type));
  }
  return kernels;
}

}  // namespace cltile::plan
