#pragma once

#include "host/ops/gemm/self_test.hpp"

namespace cltile::ops {

/// Carries out a plan that is a part of another step's. The kernels take alpha and beta as they do
/// for the type `scalars`. See kernels/abi/gemm.h for `unwanted`.
void launch_gemm(runtime::Call& call, const plan::GemmPlan& plan, const fallback::Product& product,
                 Type scalars, const runtime::Lease& unwanted);

}  // namespace cltile::ops
