// Plans for refining an inverse. See kernels/refine/state.cl.
#pragma once

#include <vector>

#include "abi/refine.h"
#include "host/plan/sweep.hpp"

namespace cltile::plan {

/// Enough to take an error of 0.25 to double's last bit, and to see that it is there.
inline constexpr int newton_rounds = 6;

struct RefinePlan {
  Shape work{};  ///< of Y, L and D, whose columns are padded
  Count states_bytes = 0;
  Count norms_bytes = 0;
  SweepPlan residual{};
  /// The newton kernel, over each of these.
  SweepPlan elements{}, columns{}, matrices{};

  std::array<const Launch*, 2> launches() const { return {&residual.launch, &elements.launch}; }
};

/// How many n×n matrices to refine together.
Count refined_at_once(Type type, Count n);

RefinePlan plan_refine(const Target& target, Type type, Count n, Count batch);

/// Every kernel that it can choose.
std::vector<KernelSpec> refine_kernels(const Target& target, Type type);

}  // namespace cltile::plan
