// Plans for large products of emulated doubles, which run in plain pairs of floats.
// See kernels/emulated/rows.cl.
#pragma once

#include "abi/emulated.h"
#include "host/ops/gemm/plan.hpp"

namespace cltile::plan {

/// Whether the type is emulated, and the product large enough to repay three more passes.
bool multiplies_in_pairs(const Target& target, const GemmProblem& problem);

/// The shapes of pairs are column-major, with columns padded to whole vectors.
struct SplitPlan {
  SweepPlan split{};
  Shape pairs{};
  Count ranges_bytes = 0;
};

struct PairGemmPlan {
  SplitPlan a{};
  SplitPlan b{};  ///< of Bᵀ
  Shape sums{};
  GemmPlan product{};
  SweepPlan join{};

  std::array<const Launch*, 5> launches() const {
    return {&a.split.launch, &b.split.launch, &product.product, &product.sum_parts.launch,
            &join.launch};
  }
};

PairGemmPlan plan_pair_gemm(const Target& target, const GemmProblem& problem);

/// Every kernel that it can choose. None where the type is not emulated.
std::vector<KernelSpec> pair_gemm_kernels(const Target& target, Type type);

}  // namespace cltile::plan
