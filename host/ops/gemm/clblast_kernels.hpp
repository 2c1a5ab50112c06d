// CLBlast's gemm, on those of its kernels that pass a self-test.
#pragma once

#include "host/fallback/clblast.hpp"
#include "host/ops/gemm/self_test.hpp"

namespace cltile::fallback {

/// For operands that CLBlast can take where they lie, and that are not empty.
void clblast_gemm(runtime::Call& call, const Product& product);

}  // namespace cltile::fallback
