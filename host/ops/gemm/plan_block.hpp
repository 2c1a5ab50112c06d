// When one plan cannot take a whole product.
#pragma once

#include "host/ops/gemm/plan.hpp"

namespace cltile::plan {

/// None, unless the product is too large for scratch memory or for the device's loops.
std::optional<GemmBlock> gemm_block(const Target& target, const GemmProblem& problem);

/// Every kernel that a product of this type can need, whole or in blocks.
std::vector<KernelSpec> all_gemm_kernels(const Target& target, Type type);

}  // namespace cltile::plan
