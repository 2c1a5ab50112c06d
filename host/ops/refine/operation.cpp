#include "host/ops/catalogue.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/gemm/plan_block.hpp"
#include "host/ops/refine/plan.hpp"

namespace cltile::ops {

const Operation refine_operation{
    .name = "refine",
    .kernels = {plan::refine_kernels, plan::all_gemm_kernels, plan::same_type_copy_kernels}};

}  // namespace cltile::ops
