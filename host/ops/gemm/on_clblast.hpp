// A product on CLBlast, with the results that our own kernels would give.
#pragma once

#include "host/ops/gemm/self_test.hpp"

namespace cltile::ops {

void gemm_on_clblast(runtime::Call& call, const fallback::Product& product);

}  // namespace cltile::ops
