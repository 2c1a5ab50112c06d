// Plans for solve: a forward elimination, and the passes of solve/columns.cl.
#pragma once

#include "host/ops/elimination/plan_invert.hpp"

namespace cltile::plan {

/// These three mirror solve/columns.cl.
enum class SolvePass : std::int32_t { prepare, substitute, finish, weigh };
enum SolveOutcome : int { solve_is_sound, solve_is_doubtful, solve_failed };
inline constexpr Count solve_probes = 6;

struct SolvePlan {
  LargeInvertPlan elimination;
  Launch columns;  ///< with the groups for one matrix

  std::array<const Launch*, 5> launches() const {
    return {&elimination.stages, &elimination.step, &elimination.panel, &elimination.lift,
            &columns};
  }
};

/// `problem.extra_columns` counts the right-hand sides and the probes.
SolvePlan plan_solve(const Target& target, InvertProblem problem);

/// Every kernel that `plan_solve` can choose.
std::vector<KernelSpec> solve_kernels(const Target& target, Type type);

}  // namespace cltile::plan
