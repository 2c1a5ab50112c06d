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

/// Throws Unsupported for a matrix whose loops the device would cut short.
SingularValuesPlan plan_singular_values(const Target& target, const SingularValuesProblem& problem);

/// Every kernel that it can choose.
std::vector<KernelSpec> singular_values_kernels(const Target& target, Type type);

}  // namespace cltile::plan
