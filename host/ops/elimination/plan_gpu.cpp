#include <algorithm>
#include <optional>

#include "host/ops/elimination/plan.hpp"
#include "host/plan/gpu_pace.hpp"

namespace cltile::plan {
namespace {

Count words_in(const Target& target, Type type) { return target.element_bytes(type) / 4; }

// The elements that a work-item can keep in registers beside everything else.
Count most_held(const Target& target, Type type) {
  const Count words = words_in(target, type);
  return target.emulates(type) ? (words == 3 ? 16 : 8) : 64 / words;
}

bool is_intel(const Target& target) { return target.facts->vendor == Vendor::intel; }

// How a team holds a matrix: see elimination/gpu/registers.cl.
struct RegisterGrid {
  Count down, across, rows, segment;

  Count team() const { return down * across; }
  KernelSpec applied_to(const KernelSpec& kernel) const {
    return kernel.with({{"DOWN", down}, {"ACROSS", across}, {"SEGMENT", segment}});
  }
};

// A size class of the one-launch kernel.
struct SmallClass {
  RegisterGrid grid;
  Count teams;
  bool is_held;
};

// A little more than the kernel declares.
Count small_local_bytes(const Target& target, Type type, const SmallClass& size) {
  const Count side = size.grid.down;
  const Count per_row = abi::SIZE_VECTORS + abi::WORK_VECTORS + 1 + (size.is_held ? side + 1 : 0);
  const Count exchange =
      std::max(8 * (std::min<Count>(size.grid.team(), 32) + 1), 4 * (size.grid.team() + side));
  const Count refinement = words_in(target, type) > 1 || side >= 16 ? 256 : 0;
  return size.teams * ((side * per_row + exchange) * target.element_bytes(type) + refinement);
}

// The longest row that one work-item holds whole. Intel's compiler needs many registers of its own
// to move wide elements.
Count longest_row(const Target& target, Type type, bool definite) {
  const bool is_halved =
      is_intel(target) && (target.real_bytes(type) == 8 || words_in(target, type) > 4);
  return std::min<Count>(most_held(target, type) / (is_halved ? 2 : 1),
                         definite && words_in(target, type) > 1 ? 16 : 32);
}

// The same for a piece of a row. The kernel's arguments take more registers where those are narrow.
Count longest_segment(const Target& target, Type type) {
  const Count words = words_in(target, type);
  const bool is_halved = words >= 4 || (words == 2 && narrowest_subgroup(*target.facts) == 8);
  return most_held(target, type) / (is_intel(target) && is_halved ? 2 : 1);
}

std::optional<SmallClass> small_class(const Target& target, Type type, Count side, bool definite) {
  // Few columns keep a step short, but a row in one work-item lets teams share a work-group.
  const bool is_whole = side <= longest_row(target, type, definite);
  const Count most = is_whole ? side : longest_segment(target, type);
  const Count wanted = is_whole ? side : std::max<Count>(std::min(side / 4, most / 2), 4);
  const Count across = std::min(side / wanted, target.group_size(512) / side);
  if (across == 0 || side / across > most || (target.loop_limit > 0 && side > 32)) return {};

  // Intel's compiler spills where the widest elements are held in local memory.
  const bool is_held = across == 1 && side <= 32 && words_in(target, type) <= 4;
  SmallClass size{{side, across, 1, side / across}, 1, is_held};
  // Teams that hold much local memory go in small work-groups, which pack a compute unit better.
  if (across == 1) size.teams = std::max<Count>(target.group_size(side < 32 ? 128 : 64) / side, 1);
  const auto available = static_cast<Count>(target.facts->local_memory);
  while (size.teams > 1 &&
         small_local_bytes(target, type, size) > std::min(available, 40 * kibibyte))
    size.teams /= 2;
  if (small_local_bytes(target, type, size) > available) return {};
  return size;
}

constexpr Count small_sides[] = {4, 8, 16, 32, 64, 128};

KernelSpec small_kernel(Target target, Type type, const SmallClass& size, bool definite) {
  const Count side = size.grid.down;
  // The narrowest sub-groups leave a work-item the most registers.
  const Count lanes = has_subgroup_size(*target.facts, 8) ? 8 : 16;
  const bool shuffles = !definite && target.family == Kernels::subgroup &&
                        words_in(target, type) == 1 && side <= lanes &&
                        side * size.teams % lanes == 0;
  if (shuffles) target.simd = lanes;
  // Without this, Intel's compilers spill all wide elements, and float at these sides.
  const bool spares = words_in(target, type) > 1 || (definite && size.is_held && side == 32) ||
                      (is_intel(target) && side == (definite ? 8 : 16));
  const KernelSpec kernel =
      elimination_kernel(target, type, "elimination/gpu/small.cl", "eliminate_in_registers", 1,
                         size.grid.team() * size.teams);
  return size.grid.applied_to(definite_if(definite, kernel))
      .with({{"HELD", size.is_held ? side : 0},
             {"SHUFFLES", shuffles},
             {"SPARES_REGISTERS", spares}});
}

// From the shortest and widest to the tallest and narrowest.
std::vector<RegisterGrid> panel_grids(const Target& target, Type type) {
  const Count group = target.group_size(512);
  const Count segment = most_held(target, type) / 2;
  if (group < 64) return {};
  std::vector<RegisterGrid> grids;
  if (words_in(target, type) > 2) grids.push_back({group / 4, 4, 1, segment});
  grids.push_back({group / 2, 2, 1, segment});
  grids.push_back({group, 1, 2, segment});
  const Count most_rows = is_intel(target) && words_in(target, type) > 1 ? 4 : 8;
  if (segment >= 16) grids.push_back({group, 1, most_rows, segment / 4});
  return grids;
}

KernelSpec panel_kernel(const Target& target, Type type, const RegisterGrid& grid) {
  return grid
      .applied_to(elimination_kernel(target, type, "elimination/gpu/panel.cl", "factor_panel", 1,
                                     grid.team()))
      .with({{"ROWS", grid.rows}});
}

KernelSpec tall_panel_kernel(const Target& target, Type type) {
  return elimination_kernel(target, type, "elimination/gpu/tall_panel.cl", "factor_tall_panel", 1,
                            target.group_size(512));
}

Count pivot_rows_span(const Target& target) { return target.group_size(16); }
Count pivot_rows_chunk(const Target& target, Type type) {
  return words_in(target, type) <= 2 ? 8 : 4;
}

KernelSpec pivot_rows_kernel(const Target& target, Type type, bool definite) {
  const auto* file =
      definite ? "elimination/gpu/definite_rows.cl" : "elimination/gpu/pivot_rows.cl";
  const auto* name = definite ? "solve_definite_rows" : "solve_pivot_rows";
  return definite_if(definite,
                     elimination_kernel(target, type, file, name, 1, target.group_size(256)))
      .with({{"SPAN", pivot_rows_span(target)}, {"CHUNK", pivot_rows_chunk(target, type)}});
}

KernelSpec stages_kernel(const Target& target, Type type, bool definite) {
  return definite_if(definite, elimination_kernel(target, type, "elimination/gpu/large.cl",
                                                  "run_stages", 1, target.group_size(256)))
      .with({{"CREW", target.group_size(16)}, {"SPARES_REGISTERS", words_in(target, type) > 1}});
}

Count gpu_substitution_width(const Target& target, Type type) {
  return std::max<Count>(4 / words_in(target, type), 1);
}

// A solve and a product by 32 work-items, at the most rows for which llvmpipe finishes them.
constexpr Count substitution_turns_per_row = 73;

// Several rows at once take fewer turns, but are slow to compile. Mesa unrolls them only for float.
Count substitution_block_rows(const Target& target, Type type, Count n) {
  const Count most_rows = divide_up(target.loop_limit, substitution_turns_per_row);
  return target.loop_limit > 0 && type == Type::float32 && n > most_rows ? 8 : 1;
}

KernelSpec gpu_substitution_kernel(const Target& target, Type type, Count n) {
  return elimination_kernel(target, type, "elimination/substitute.cl", "substitute",
                            gpu_substitution_width(target, type),
                            target.group_size(n <= 64 ? 32 : 256))
      .with({{"BLOCK_ROWS", substitution_block_rows(target, type, n)}});
}

// A work-group of latency-bound steps does a fraction of the device's work in its time.
Count groups_at_once(const Target& target, Type type, const KernelSpec& kernel,
                     double multiply_adds) {
  return groups_per_launch(target, type, kernel.group_size(), 8 * multiply_adds);
}

std::optional<EliminationPlan> plan_small(const Target& target, const EliminationProblem& problem) {
  const auto* side = std::ranges::lower_bound(small_sides, problem.n);
  if (side == std::end(small_sides) || problem.goal == Goal::goal_factors || problem.over_gemm)
    return {};
  const std::optional<SmallClass> size = small_class(target, problem.type, *side, problem.definite);
  // A team takes B's columns one by one, so many are better shared out, unless a batch fills the
  // device.
  const bool fills_device = problem.batch * *side >= busy_work_items(target);
  if (!size || problem.sides > (target.loop_limit > 0 ? 4 : fills_device ? 64 : 8)) return {};

  EliminationPlan plan{.goal = problem.goal, .items = problem.batch, .group_items = size->teams};
  if (!size->is_held) {
    const Count padded = round_up(problem.n, problem.definite ? 4 : 1);  // to whole tiles
    const Count bytes = padded * padded * static_cast<Count>(size_of(problem.type));
    plan.items = std::min(elimination_scratch_goal / bytes, problem.batch);
    plan.work = Shape::column_major(padded, padded, round_up(plan.items, size->teams));
  }
  const KernelSpec kernel = small_kernel(target, problem.type, *size, problem.definite);
  const auto work = static_cast<double>(size->teams * *side * *side * (*side + 16 * problem.sides));
  plan.whole = {kernel, divide_up(plan.items, size->teams),
                groups_at_once(target, problem.type, kernel, work)};
  return plan;
}

SubstitutionPlan plan_gpu_substitution(const Target& target, const EliminationProblem& problem) {
  if (substitution_block_rows(target, problem.type, problem.n) == 1)
    target.require_loops("substitution", problem.n, substitution_turns_per_row);
  const Count width = gpu_substitution_width(target, problem.type);
  const Count length = state_layout_of(target, problem.type, problem.n, Goal::goal_factors).length;
  // With room for a state that was laid out for a CPU's vectors.
  const Count bytes =
      abi::substitution_workspace(round_up(length, 16), width * target.element_bytes(problem.type));
  const Count chunks = divide_up(problem.sides, width);
  const Count groups = std::clamp<Count>(
      std::min(chunks, elimination_scratch_goal / 2 / bytes / problem.batch), 1, 1024);
  const KernelSpec kernel = gpu_substitution_kernel(target, problem.type, problem.n);
  const auto work = static_cast<double>(problem.n * problem.n) *
                    static_cast<double>(width * (divide_up(chunks, groups) + 2));
  SubstitutionPlan plan{
      .launch = {kernel, groups, groups_at_once(target, problem.type, kernel, work)},
      .group_bytes = bytes};
  if (target.loop_limit > 0) {
    plan.estimate_turns = 2 * divide_up(abi::PROJECTIONS, width);
    plan.column_turns = divide_up(chunks, groups);
  }
  return plan;
}

// Narrows the plan's blocks where that pays.
void plan_panels(const Target& target, Type type, Count n, EliminationPlan& plan) {
  const std::vector<RegisterGrid> grids = panel_grids(target, type);
  const auto grid = std::ranges::find_if(
      grids, [&](const RegisterGrid& each) { return n <= each.down * each.rows; });
  const bool fits = grid != grids.end();
  plan.panel = {fits ? panel_kernel(target, type, *grid) : tall_panel_kernel(target, type), 1};
  plan.panel_width = std::min(fits ? grid->across * grid->segment : 8, plan.block_width);
  // Wide blocks keep gemm efficient once the matrix has outgrown the cache, but take more launches.
  if (n * n * static_cast<Count>(size_of(type)) <= mebibyte && plan.panel_width >= 16) {
    plan.block_width = plan.panel_width;
  }
}

EliminationPlan plan_gpu_elimination(const Target& target, const EliminationProblem& problem) {
  if (const auto small = plan_small(target, problem)) return *small;
  const Type type = problem.type;
  const Count n = problem.n;
  const bool inverts = problem.goal == Goal::goal_inverse;
  EliminationPlan plan{.goal = inverts ? Goal::goal_inverse : Goal::goal_factors};

  plan.pivot_rows = {pivot_rows_kernel(target, type, problem.definite), 1};
  plan.pivot_rows_span = pivot_rows_span(target);
  plan.block_width =
      plan.pivot_rows.kernel.group_size() / plan.pivot_rows_span * pivot_rows_chunk(target, type);
  if (!problem.definite) plan_panels(target, type, n, plan);
  plan.block_width = std::min(plan.block_width, n);

  const KernelSpec stages = stages_kernel(target, type, problem.definite);
  plan.stages = {stages, divide_up(n, stages.group_size() / target.group_size(16))};
  const Count block_bytes = n * plan.block_width * static_cast<Count>(size_of(type));
  if (!inverts) plan.substitution = plan_gpu_substitution(target, problem);
  // An inverse in place also keeps a copy of A.
  const Count item_bytes = factors_bytes(target, type, n) + 3 * block_bytes +
                           plan.substitution.launch.groups * plan.substitution.group_bytes;
  plan.items = std::clamp<Count>(elimination_scratch_goal / item_bytes, 1, problem.batch);
  return plan;
}

std::vector<KernelSpec> gpu_elimination_kernels(const Target& target, Type type, bool solves,
                                                bool definite) {
  std::vector kernels{stages_kernel(target, type, definite),
                      pivot_rows_kernel(target, type, definite)};
  if (!definite) {
    kernels.push_back(tall_panel_kernel(target, type));
    for (const RegisterGrid& grid : panel_grids(target, type))
      kernels.push_back(panel_kernel(target, type, grid));
  }
  for (const Count side : small_sides) {
    if (const auto size = small_class(target, type, side, definite))
      kernels.push_back(small_kernel(target, type, *size, definite));
  }
  if (solves) {
    for (const Count n : {1, 65}) kernels.push_back(gpu_substitution_kernel(target, type, n));
    if (substitution_block_rows(target, type, max_extent) > 1)
      kernels.push_back(gpu_substitution_kernel(target, type, max_extent));
  }
  return kernels;
}

Count any_rows(const Target& /*target*/, Type /*type*/) { return 1; }

}  // namespace

const EliminationPlanner gpu_elimination{plan_gpu_elimination, gpu_elimination_kernels, any_rows};

}  // namespace cltile::plan
