// A rank-1 update as products on CLBlast, with the results that our own kernels would give.
#pragma once

#include "host/ops/rank1/self_test.hpp"

namespace cltile::ops {

void rank1_on_clblast(runtime::Call& call, const fallback::Update& update);

}  // namespace cltile::ops
