// Plans for refining an inverse. See kernels/refine/state.cl.
#pragma once

#include <vector>

#include "abi/refine.h"
#include "host/ops/gemm/plan.hpp"

namespace cltile::plan {

/// Enough to take an error of 0.25 to double's last bit, and to see that it is there.
inline constexpr int newton_rounds = 6;

struct RefinePlan {
  Shape work{};  ///< of Y, L and D, whose columns are padded
  Count states_bytes = 0;
  Count norms_bytes = 0;
  SweepPlan residual{};
  /// Or instead, a product of floats that is summed in double, and the correction's product.
  GemmPlan wide_residual{}, correction{};
  /// The newton kernel, over each of these.
  SweepPlan elements{}, columns{}, matrices{};

  bool is_wide() const { return wide_residual.product.groups > 0; }
  std::array<const Launch*, 6> launches() const {
    return {&elements.launch,       &residual.launch,
            &wide_residual.product, &wide_residual.sum_parts.launch,
            &correction.product,    &correction.sum_parts.launch};
  }
};

/// How many n×n matrices to refine together.
Count refined_at_once(Type type, Count n);

RefinePlan plan_refine(const Target& target, Type type, Count n, Count batch);

/// Every kernel that it can choose.
std::vector<KernelSpec> refine_kernels(const Target& target, Type type);

}  // namespace cltile::plan
