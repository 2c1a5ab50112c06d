#include "host/plan/gemm_cpu.hpp"

#include <algorithm>

#include "host/plan/register_tile.hpp"

namespace cltile::plan {
namespace {

struct Packing {
  RegisterTile tile;
  Count depth;
  Count slivers;
};

Packing packing_for(const Target& target, Type type) {
  const RegisterTile tile = register_tile(target, type);
  const Count depth = target.element_bytes(type) > 8 ? 128 : 256;
  const Count sliver_bytes = tile.rows() * depth * target.element_bytes(type);
  return {tile, depth, std::max<Count>(192 * kibibyte / sliver_bytes, 1)};
}

KernelSpec packed_kernel(const Target& target, Type type) {
  const auto [tile, depth, slivers] = packing_for(target, type);
  return KernelSpec("gemm/cpu.cl", "gemm_cpu", target, type, tile.width, 1)
      .with({{"VECTORS", tile.vectors},
             {"COLUMNS", tile.columns},
             {"DEPTH", depth},
             {"SLIVERS", slivers}});
}

}  // namespace

GemmPlan plan_cpu_gemm(const Target& target, const GemmProblem& problem) {
  const Packing packing = packing_for(target, problem.type);
  const RegisterTile& tile = packing.tile;
  const Count units = problem.multiply_adds() < 2e5 ? 1 : target.compute_units();
  const Count budget = std::min(8 * mebibyte, gemm_scratch_limit / units);

  Count down = 1;
  Count across = 1;
  const auto rows = [&] { return round_up(divide_up(problem.m(), down), tile.rows()); };
  const auto cols = [&] { return round_up(divide_up(problem.n(), across), tile.columns); };
  const auto tasks = [&] {
    return divide_up(problem.m(), rows()) * divide_up(problem.n(), cols()) * problem.batch();
  };
  const auto workspace = [&] {
    const Count sums = problem.k() > packing.depth ? rows() * cols() : 0;
    return ((packing.slivers * tile.rows() + round_up(cols(), tile.width)) * packing.depth + sums) *
           target.element_bytes(problem.type);
  };
  while (workspace() > budget || tasks() < units) {
    const bool can_cut_rows = rows() > tile.rows();
    const bool can_cut_cols = cols() > tile.columns;
    if (!can_cut_rows && !can_cut_cols) break;
    (can_cut_rows && (rows() > cols() || !can_cut_cols) ? down : across) *= 2;
  }
  const Count workers = std::min({units, tasks(), gemm_scratch_limit / workspace()});
  return {.product = {packed_kernel(target, problem.type), workers},
          .cut = {static_cast<std::int32_t>(rows()), static_cast<std::int32_t>(cols()), 1, 1,
                  problem.a.cols},
          .workspace_bytes = workers * workspace()};
}

std::vector<KernelSpec> cpu_gemm_kernels(const Target& target, Type type) {
  return {packed_kernel(target, type)};
}

}  // namespace cltile::plan
