// Plans for singular values: QR factorisations that make a tall matrix lower, a bidiagonalisation,
// and bisection. All of it is in scratch memory.
#pragma once

#include <vector>

#include "abi/svd.h"
#include "host/plan/launch.hpp"

namespace cltile::plan {

/// m ≥ n ≥ 1
struct SingularValuesProblem {
  Type type;
  Count m, n, batch;
};

/// The Householder reflections of one work matrix.
struct Reduction {
  struct Step {
    abi::SvdPhases phases;
    Count groups_at_once;
  };

  Count work_rows = 0, work_cols = 0;
  abi::SvdBlocks blocks{};
  std::vector<Step> steps{};  ///< a launch each
};

/// Each launch has the groups for one matrix. `items` matrices go through together.
struct SingularValuesPlan {
  Count items = 1;
  Count vector_rows = 0, vector_cols = 0;
  Launch bidiagonalise{};
  /// Each but the last has several blocks, whose R factors are the next one's matrix.
  std::vector<Reduction> reductions{};
  Launch bisect{};
  abi::SvdBisection bisection{};

  std::array<const Launch*, 2> launches() const { return {&bidiagonalise, &bisect}; }
};

/// Where CPUs and GPUs differ. `bytes` is what is left of one block at some step.
struct SvdPlanner {
  bool has_teams;  ///< or else a work-group is one work-item
  Count chains;    ///< the vectors that a work-item bisects side by side
  Count (*block_rows)(Count row_bytes);
  /// At least `count` blocks, so many that they load the device evenly.
  Count (*balanced_blocks)(const Target&, Count count);
  /// Whether one work-group finishes a block sooner than two launches for each step would.
  /// `work_items` are those of a work-group for every block.
  bool (*suits_one_group)(const Target&, Type, Count bytes, Count work_items);
  /// The steps that such a work-group takes in one launch.
  Count (*steps_at_once)(const Target&, Type, Count bytes);
  /// For each block.
  Count (*most_teams)(const Target&, Count blocks);
  /// Launch::groups_at_once, for groups that each visit this many elements.
  Count (*groups_at_once)(const Target&, Type, Count group_size, Count visits);
  /// The bytes of the matrices that go through together.
  Count (*scratch_goal)(const Target&);
};
extern const SvdPlanner cpu_svd_planner, gpu_svd_planner;

/// Throws Unsupported for a matrix whose loops the device would cut short.
SingularValuesPlan plan_singular_values(const Target& target, const SingularValuesProblem& problem);

/// Every kernel that it can choose.
std::vector<KernelSpec> singular_values_kernels(const Target& target, Type type);

}  // namespace cltile::plan
