// Inversion followed by Newton steps, for use inside a call. See kernels/refine/course.cl.
#pragma once

#include "host/ops/elimination/inversion.hpp"

namespace cltile::ops {

/// As `enqueue_inversion`. It reads the host's reports, so they must be wanted.
void enqueue_refined_inversion(Call& call, const Operand& a, const Operand& x,
                               const ReportTargets& reports);

}  // namespace cltile::ops
