// The launches of an elimination plan.
#pragma once

#include "host/ops/elimination/enqueue.hpp"
#include "host/ops/elimination/plan.hpp"

namespace cltile::ops {

/// X = A⁻¹, or X = A⁻¹·B where the plan's goal is a solution.
void launch_inversion(Call& call, const plan::EliminationPlan& plan, const LinearSystem& system,
                      const Outputs& outputs, GemmBy gemm_by);

/// Factors A into `factors`, unless they are ready, and solves with them if there is an X.
void launch_factored(Call& call, const plan::EliminationPlan& plan, const LinearSystem& system,
                     const StoredFactors& factors, const Outputs& outputs, GemmBy gemm_by);

/// The same, with factors in scratch memory.
void launch_factored(Call& call, const plan::EliminationPlan& plan, const LinearSystem& system,
                     const Outputs& outputs, GemmBy gemm_by);

}  // namespace cltile::ops
