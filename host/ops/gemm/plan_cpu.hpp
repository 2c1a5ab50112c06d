// gemm plans for the CPU family.
#pragma once

#include "host/ops/gemm/plan.hpp"

namespace cltile::plan {

GemmPlan plan_cpu_gemm(const Target& target, const GemmProblem& problem);
std::vector<KernelSpec> cpu_gemm_kernels(const Target& target, Type type);

}  // namespace cltile::plan
