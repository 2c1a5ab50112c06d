// Plans for rank-1 updates.
#pragma once

#include <vector>

#include "abi/rank1.h"
#include "host/plan/coverage.hpp"
#include "host/plan/sweep.hpp"

namespace cltile::plan {

/// The longest columns that rank1/flat.cl takes.
inline constexpr Count most_flat_rows = 64;

struct Rank1Planner {
  SweepPlan (*plan)(const Target&, Type, const Shape& a);
  std::vector<KernelSpec> (*kernels)(const Target&, Type);
};

extern const Rank1Planner cpu_rank1_planner, gpu_rank1_planner;

/// `a` does not run along rows.
inline SweepPlan plan_rank1(const Target& target, Type type, const Shape& a) {
  return target.pick(cpu_rank1_planner, gpu_rank1_planner).plan(target, type, a);
}

/// Every kernel that `plan_rank1` can choose.
inline std::vector<KernelSpec> rank1_kernels(const Target& target, Type type) {
  return target.pick(cpu_rank1_planner, gpu_rank1_planner).kernels(target, type);
}

/// Whether x should first be copied side by side, because A's columns would gather it too often.
inline bool gathers_x_first(const Shape& x, const Shape& a) {
  constexpr Count pays_for_a_launch = 1 << 18;
  return x.row_step != 1 && a.rows > most_flat_rows && a.cols >= 32 &&
         a.element_count() >= pays_for_a_launch;
}

}  // namespace cltile::plan
