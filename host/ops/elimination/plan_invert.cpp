#include "host/ops/elimination/plan_invert.hpp"

#include <algorithm>
#include <bit>

#include "host/plan/register_tile.hpp"

namespace cltile::plan {
namespace {

constexpr Count invert_scratch_goal = 64 * mebibyte;

// A GPU's tile is not blocked: see invert/tile.cl.
RegisterTile blocking_of(const Target& target, Type type) {
  return target.is_cpu() ? register_tile(target, type) : RegisterTile{1, 1, 0};
}

// BAND in invert/eliminate.cl.
Count band_width(const Target& target, Type type) {
  return 4 * register_tile(target, type).columns;
}

// A band's lifted rows must stay in the first-level cache.
Count widest_cpu_panel(const Target& target, Type type) {
  return std::clamp<Count>(48 / target.element_bytes(type), 4, 8) * band_width(target, type);
}

// The kernel keeps two matrices of vectors on the stack.
Count largest_tiny(const Target& target, Type type) {
  return target.vector_width(type) * target.element_bytes(type) <= 64 ? 32 : 16;
}

Count team_group_size(const Target& target, Count wanted) {
  return target.is_cpu() ? 1 : target.group_size(wanted);
}

KernelSpec tiny_invert_kernel(const Target& target, Type type) {
  return invert_kernel(target, type, "invert/tiny.cl", "invert_tiny", 1)
      .with({{"LARGEST", largest_tiny(target, type)}});
}

KernelSpec small_invert_kernel(const Target& target, Type type) {
  return invert_kernel(target, type, "invert/small.cl", "invert_small", 128)
      .with({{"LOCAL_TILE", !target.is_cpu()}, {"FORWARD", 0}});
}

KernelSpec stages_kernel(const Target& target, Type type) {
  return invert_kernel(target, type, "invert/large.cl", "invert_stages", 32);
}

KernelSpec cpu_step_kernel(const Target& target, Type type, bool forward) {
  return invert_kernel(target, type, "invert/cpu_step.cl", "invert_cpu_step", 1)
      .with({{"LOCAL_TILE", 0}, {"FORWARD", forward}});
}

KernelSpec panel_kernel(const Target& target, Type type, bool forward, bool local_tile) {
  return invert_kernel(target, type, "invert/panel.cl", "invert_panel", local_tile ? 256 : 512)
      .with({{"LOCAL_TILE", local_tile}, {"FORWARD", forward}});
}

KernelSpec lift_kernel(const Target& target, Type type) {
  return invert_kernel(target, type, "invert/lift.cl", "lift_pivot_rows", 128);
}

Count alignment_of(const Target& target) { return target.is_cpu() ? 128 : 16; }

// As open_ledger lays it out.
Count ledger_bytes(const Target& target, Type type, Count n) {
  constexpr Count vectors = 10;
  constexpr Count progress_bytes = 32;
  const Count length = round_up(n, blocking_of(target, type).rows());
  return round_up(length * (vectors * target.element_bytes(type) + 8) + progress_bytes,
                  alignment_of(target));
}

// As open_tile lays it out.
Count tile_bytes(const Target& target, Type type, Count rows, Count cols) {
  const RegisterTile tile = blocking_of(target, type);
  const Count elements = target.is_cpu()
                             ? round_up(rows, tile.rows()) * (round_up(cols, tile.columns) | 1) +
                                   tile.columns * widest_cpu_panel(target, type)
                             : cols * (rows | 1) + cols;
  return round_up(elements * target.element_bytes(type), alignment_of(target));
}

Count team_bytes(const Target& target, const InvertProblem& problem) {
  return ledger_bytes(target, problem.type, problem.n) +
         tile_bytes(target, problem.type, problem.n, problem.n);
}

// What is left beside the pivot search's ballots.
Count local_budget(const Target& target, const KernelSpec& kernel) {
  const auto available =
      static_cast<Count>(std::min<std::uint64_t>(target.facts->local_memory, 48 * kibibyte));
  return available - 16 * kernel.group_size() - 256;
}

// Few enough work-groups to be cheap, and enough to balance the cores.
Count cpu_rounds(const Target& target, Count jobs, Count most_groups) {
  return divide_up(jobs, std::clamp<Count>(most_groups, 1, 16 * target.compute_units()));
}

void plan_cpu_steps(const Target& target, const InvertProblem& problem, LargeInvertPlan& plan) {
  const Count widest = widest_cpu_panel(target, problem.type);
  // A narrow panel keeps the serial part short, and a wide one makes fewer passes over the matrix.
  const Count blocks_wanted = 4 * target.compute_units();
  const Count band = band_width(target, problem.type);
  plan.panel_width = std::clamp(round_up(problem.n / blocks_wanted, band), band, widest);
  plan.tile_bytes = tile_bytes(target, problem.type, problem.n, plan.panel_width);
  plan.step = {cpu_step_kernel(target, problem.type, problem.extra_columns > 0),
               std::min(target.compute_units(),
                        divide_up(problem.n + problem.extra_columns, plan.panel_width))};
  plan.block_width = plan.panel_width;
  plan.ticket_bytes = 4 * (divide_up(problem.n, plan.panel_width) + 1);
  plan.workspace_bytes = plan.step.groups * band * widest * target.element_bytes(problem.type);
}

void plan_panels(const Target& target, const InvertProblem& problem, LargeInvertPlan& plan) {
  const auto bytes = [&](Count width) {
    return tile_bytes(target, problem.type, problem.n, width);
  };
  const bool forward = problem.extra_columns > 0;
  plan.panel_width = target.is_cpu() ? 2 * band_width(target, problem.type) : 16;
  if (!target.is_cpu()) {
    const Count budget = local_budget(target, panel_kernel(target, problem.type, forward, true));
    for (Count width = 8; width <= 32 && bytes(width) <= budget; width *= 2) {
      plan.panel_width = width;
      plan.local_tile = true;
    }
  }
  plan.tile_bytes = bytes(plan.panel_width);
  plan.block_width =
      problem.n > (forward ? 128 : 256) ? round_up(128, plan.panel_width) : problem.n;
  plan.panel = {panel_kernel(target, problem.type, forward, plan.local_tile), 1};
  plan.lift_span = target.is_cpu() ? 64 : 8;
  plan.lift = {lift_kernel(target, problem.type), 1};
  // A solve also keeps its matrix and U's diagonal blocks in scratch memory.
  const Count rows = forward ? problem.n + 2 * plan.block_width : plan.block_width;
  const Count item_bytes =
      plan.ledger_bytes + plan.tile_bytes +
      rows * (problem.n + problem.extra_columns) * static_cast<Count>(size_of(problem.type));
  plan.items = std::clamp<Count>(invert_scratch_goal / item_bytes, 1, problem.batch);
}

}  // namespace

KernelSpec invert_kernel(const Target& target, Type type, std::string_view file,
                         std::string_view name, Count wanted_group) {
  const RegisterTile tile = blocking_of(target, type);
  return KernelSpec(file, name, target, type, tile.width, team_group_size(target, wanted_group))
      .with({{"VECTORS", tile.vectors},
             {"COLUMNS", tile.columns},
             {"DEPTH", target.is_cpu() ? widest_cpu_panel(target, type) : 0},
             {"STRIP", target.is_cpu() ? 128 : 1},
             {"DENORMALS", target.keeps_denormals(type)}});
}

InvertMethod choose_invert_method(const Target& target, const InvertProblem& problem) {
  const Count bytes = team_bytes(target, problem);
  if (!target.is_cpu()) {
    const bool fits = bytes <= local_budget(target, small_invert_kernel(target, problem.type));
    return fits ? InvertMethod::small : InvertMethod::large;
  }
  if (problem.n <= largest_tiny(target, problem.type) &&
      problem.batch >= target.vector_width(problem.type)) {
    return InvertMethod::tiny;
  }
  // One core finishes a small matrix before launches for several would, and a batch needs none.
  const bool keeps_cores_busy = problem.batch >= target.compute_units() &&
                                bytes * target.compute_units() <= invert_scratch_goal;
  const Count limit = keeps_cores_busy && !problem.over_gemm ? 2 * mebibyte : 320 * kibibyte;
  return bytes <= limit ? InvertMethod::small : InvertMethod::large;
}

WholeInvertPlan plan_tiny_invert(const Target& target, const InvertProblem& problem) {
  const Count runs = divide_up(problem.batch, target.vector_width(problem.type));
  const Count rounds = cpu_rounds(target, runs, runs * problem.n * problem.n / 256);
  return {.launch = {tiny_invert_kernel(target, problem.type), divide_up(runs, rounds)},
          .rounds = static_cast<std::int32_t>(rounds)};
}

WholeInvertPlan plan_small_invert(const Target& target, const InvertProblem& problem) {
  const KernelSpec kernel = small_invert_kernel(target, problem.type);
  const Count bytes = team_bytes(target, problem);
  WholeInvertPlan plan{
      .team_bytes = static_cast<std::int32_t>(bytes),
      .ledger_bytes = static_cast<std::int32_t>(ledger_bytes(target, problem.type, problem.n))};
  if (target.is_cpu()) {
    const Count rounds = cpu_rounds(target, problem.batch, invert_scratch_goal / bytes);
    plan.rounds = static_cast<std::int32_t>(rounds);
    plan.launch = {kernel, divide_up(problem.batch, rounds)};
    plan.workspace_bytes = plan.launch.groups * bytes;
    return plan;
  }
  // A work-item for each row, and then as many teams as the group and its memory hold.
  Count teams =
      std::max<Count>(kernel.group_size() /
                          static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(problem.n))),
                      1);
  while (teams > 1 && teams * bytes > local_budget(target, kernel)) teams /= 2;
  plan.team_size = static_cast<std::int32_t>(kernel.group_size() / teams);
  plan.local_bytes = teams * bytes;
  // About 10⁷ multiply-adds for each compute unit in one enqueue.
  const Count work = teams * (problem.n + 16) * problem.n * problem.n *
                     target.planes(problem.type) * target.planes(problem.type);
  plan.launch = {kernel, divide_up(problem.batch, teams),
                 target.compute_units() * std::max<Count>(10'000'000 / work, 1)};
  return plan;
}

LargeInvertPlan plan_large_invert(const Target& target, const InvertProblem& problem) {
  constexpr double turns_per_row = 32;  // at most, in any of its kernels' loops together
  target.require_loops("elimination", problem.n, turns_per_row);
  LargeInvertPlan plan{.ledger_bytes = ledger_bytes(target, problem.type, problem.n)};
  const KernelSpec kernel = stages_kernel(target, problem.type);
  if (target.is_cpu()) {
    // Passes over a matrix that fits the cache take less time than launching each.
    const bool is_serial =
        problem.n * problem.n * target.element_bytes(problem.type) < 512 * kibibyte;
    plan.stages = {kernel, is_serial ? 1 : target.compute_units()};
    plan.first_serial_stage = is_serial ? scale_rows_stage : second_probe_stage;
  } else {
    plan.stages = {kernel, divide_up(problem.n, kernel.group_size())};
  }
  if (target.is_cpu() && !problem.over_gemm && !target.emulates(problem.type)) {
    plan_cpu_steps(target, problem, plan);
  } else {
    plan_panels(target, problem, plan);
  }
  return plan;
}

std::vector<KernelSpec> elimination_kernels(const Target& target, Type type, bool forward) {
  std::vector kernels{stages_kernel(target, type), panel_kernel(target, type, forward, false),
                      lift_kernel(target, type)};
  if (!target.is_cpu()) kernels.push_back(panel_kernel(target, type, forward, true));
  if (target.is_cpu() && !target.emulates(type))
    kernels.push_back(cpu_step_kernel(target, type, forward));
  return kernels;
}

std::vector<KernelSpec> invert_kernels(const Target& target, Type type) {
  if (type == Type::float16) return {};
  std::vector kernels = elimination_kernels(target, type, false);
  kernels.push_back(small_invert_kernel(target, type));
  if (target.is_cpu()) kernels.push_back(tiny_invert_kernel(target, type));
  return kernels;
}

}  // namespace cltile::plan
