// gemm plans for the local-tile and sub-group families.
#pragma once

#include "host/plan/gemm.hpp"

namespace cltile::plan {

GemmPlan plan_gpu_gemm(const Target& target, const GemmProblem& problem);
std::vector<KernelSpec> gpu_gemm_kernels(const Target& target, Type type);

}  // namespace cltile::plan
