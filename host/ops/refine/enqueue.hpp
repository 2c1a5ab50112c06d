// Inversion followed by Newton steps, for use inside a call. See kernels/refine/state.cl.
#pragma once

#include "host/ops/elimination/enqueue.hpp"

namespace cltile::ops {

/// As `enqueue_inversion`. It reads the host's reports, so they must be wanted.
void enqueue_refined_inversion(Call& call, const Operand& a, const Operand& x,
                               const Outputs& outputs);

}  // namespace cltile::ops
