#include <algorithm>

#include "host/ops/elimination/plan.hpp"
#include "host/plan/register_tile.hpp"

namespace cltile::plan {
namespace {

// The kernel keeps two matrices of vectors on the stack. Emulation reads A's last bits from its
// buffer, so it cannot hold A.
Count largest_in_lanes(const Target& target, Type type) {
  if (target.emulates(type)) return 0;
  return target.vector_width(type) * target.element_bytes(type) <= 64 ? 32 : 16;
}

// Loops over so few rows cost more than their arithmetic, so these sizes get kernels of their own.
constexpr Count unrolled_sides[] = {2, 3, 4};

KernelSpec lanes_kernel(const Target& target, Type type, Count n) {
  const KernelSpec kernel = elimination_kernel(target, type, "elimination/lanes/batch.cl",
                                               "eliminate_in_lanes", target.vector_width(type), 1);
  if (is_complex(type) || std::ranges::count(unrolled_sides, n) == 0) {
    return kernel.with({{"HELD", largest_in_lanes(target, type)}});
  }
  return kernel.with({{"HELD", n}, {"SIDE", n}});
}

KernelSpec blocks_kernel(const Target& target, Type type) {
  const RegisterTile tile = register_tile(target, type);
  return elimination_kernel(target, type, "elimination/cpu/blocked.cl", "eliminate_in_blocks",
                            tile.width, 1)
      .with({{"VECTORS", tile.vectors}, {"COLUMNS", tile.columns}});
}

constexpr Count many_sides = 24;

// At least eight columns, so that one pass over the factors serves all the projections. Many
// columns go two vectors at a time, as in gemm.
Count cpu_substitution_width(const Target& target, Type type, Count sides) {
  const Count vectors = sides >= many_sides && target.planes(type) == 1 ? 2 : 1;
  return std::clamp<Count>(vectors * target.vector_width(type), abi::PROJECTIONS, 16);
}

KernelSpec cpu_substitution_kernel(const Target& target, Type type, Count sides) {
  const Count width = cpu_substitution_width(target, type, sides);
  const Count registers = width / target.vector_width(type) * target.planes(type);
  return elimination_kernel(target, type, "elimination/substitute.cl", "substitute", width, 1)
      .with({{"BLOCK_ROWS", registers == 2 ? 6 : std::max<Count>(8 / registers, 1)}});
}

// Few enough work-groups to be cheap, and enough to balance the cores.
Count cpu_rounds(const Target& target, Count jobs, Count most_groups) {
  return divide_up(jobs, std::clamp<Count>(most_groups, 1, 16 * target.compute_units()));
}

// A narrow panel keeps the serial part short, and a wide one makes fewer passes over the matrix.
// A band's pivot rows must stay in the first-level cache.
Count cpu_panel_width(const Target& target, Type type, Count n, Count cores) {
  const RegisterTile tile = register_tile(target, type);
  const Count band = tile.columns * tile.width;
  const Count widest = std::min<Count>(28 * kibibyte / target.element_bytes(type) / band, 192);
  return std::max<Count>(std::min(std::max<Count>(n / (5 * cores), 48), widest) / band, 1) * band;
}

Count cpu_workspace_bytes(const Target& target, const EliminationProblem& problem,
                          const EliminationPlan& plan) {
  const RegisterTile tile = register_tile(target, problem.type);
  return abi::cpu_elimination_workspace(problem.n, plan.block_width, tile.rows(), tile.columns,
                                        tile.width, target.element_bytes(problem.type),
                                        plan.workspace_panels,
                                        plan.whole.groups + plan.stages.groups)
      .size;
}

SubstitutionPlan plan_cpu_substitution(const Target& target, const EliminationProblem& problem,
                                       Count items) {
  const Count width = cpu_substitution_width(target, problem.type, problem.sides);
  const Count length = state_layout_of(target, problem.type, problem.n, Goal::goal_factors).length;
  // Waking another core costs about as much as 50,000 multiply-adds of vectors.
  const Count worth_sharing = divide_up(problem.sides, width) * problem.n * problem.n / 50'000;
  const Count groups = std::clamp<Count>(std::min(divide_up(problem.sides, width), worth_sharing),
                                         1, divide_up(target.compute_units(), items));
  return {.launch = {cpu_substitution_kernel(target, problem.type, problem.sides), groups},
          .rounds = groups == 1 ? cpu_rounds(target, items, items) : 1,
          .group_bytes =
              abi::substitution_workspace(length, width * target.element_bytes(problem.type)),
          .joins_stages = groups == 1};
}

EliminationPlan plan_in_lanes(const Target& target, const EliminationProblem& problem) {
  const Count width = target.vector_width(problem.type);
  const Count runs = divide_up(problem.batch, width);
  const Count rounds = cpu_rounds(target, runs, runs * problem.n * problem.n / 256);
  return {.goal = problem.goal,
          .items = problem.batch,
          .whole = {definite_if(problem.definite, lanes_kernel(target, problem.type, problem.n)),
                    divide_up(runs, rounds)},
          .rounds = rounds,
          .group_items = rounds * width};
}

EliminationPlan plan_cpu_elimination(const Target& target, const EliminationProblem& problem) {
  const Type type = problem.type;
  const Count n = problem.n;
  const Count cores = target.compute_units();
  // Up to 16 rows, idle lanes cost little, and that program is built in half the time.
  const bool fills_lanes = problem.batch >= target.vector_width(type);
  if (problem.goal != Goal::goal_factors && problem.sides <= 16 &&
      n <= largest_in_lanes(target, type) && (fills_lanes || n <= 16)) {
    return plan_in_lanes(target, problem);
  }

  // Inverting a small matrix takes less time than a second launch.
  const bool factors = problem.goal == Goal::goal_factors ||
                       (problem.goal == Goal::goal_solution && (n > 40 || problem.sides > 4));
  EliminationPlan plan{.goal = factors ? Goal::goal_factors : problem.goal};
  // One core finishes a small matrix before launches for several would, and a batch needs none.
  const Count bytes = factors_bytes(target, type, n);
  const bool keeps_cores_busy = problem.batch >= cores && bytes * cores <= elimination_scratch_goal;
  const Count most_bytes = keeps_cores_busy ? 2 * mebibyte : (factors ? 640 : 320) * kibibyte;
  const KernelSpec kernel = definite_if(problem.definite, blocks_kernel(target, type));
  if (bytes <= most_bytes) {
    plan.items = factors ? std::clamp<Count>(elimination_scratch_goal / bytes, 1, problem.batch)
                         : problem.batch;
    plan.block_width = cpu_panel_width(target, type, n, 1);
    plan.rounds = plan.group_items =
        cpu_rounds(target, plan.items, elimination_scratch_goal / bytes);
    const Count groups = divide_up(plan.items, plan.rounds);
    plan.whole = {kernel, groups};
    plan.workspace_panels = groups;
    if (!factors) plan.work = factors_shape(target, type, n, groups);
  } else {
    plan.block_width = cpu_panel_width(target, type, n, cores);
    plan.stages = {kernel, std::min(cores, divide_up(n, plan.block_width))};
    plan.workspace_panels =
        std::max<Count>(problem.definite && !factors ? plan.stages.groups : 0, 2);
  }
  plan.workspace_bytes = cpu_workspace_bytes(target, problem, plan);
  if (factors) plan.substitution = plan_cpu_substitution(target, problem, plan.items);
  return plan;
}

std::vector<KernelSpec> cpu_elimination_kernels(const Target& target, Type type, bool solves,
                                                bool definite) {
  std::vector kernels{blocks_kernel(target, type)};
  if (largest_in_lanes(target, type) > 0) {
    kernels.push_back(lanes_kernel(target, type, 1));
    for (const Count n : unrolled_sides) kernels.push_back(lanes_kernel(target, type, n));
  }
  for (KernelSpec& kernel : kernels) kernel = definite_if(definite, kernel);
  if (solves) {
    for (const Count sides : {Count{1}, many_sides})
      kernels.push_back(cpu_substitution_kernel(target, type, sides));
  }
  return kernels;
}

Count sliver_rows(const Target& target, Type type) { return register_tile(target, type).rows(); }

}  // namespace

const EliminationPlanner cpu_elimination{plan_cpu_elimination, cpu_elimination_kernels,
                                         sliver_rows};

}  // namespace cltile::plan
