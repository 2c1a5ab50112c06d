#pragma once

#include "host/ops/update_inverse/self_test.hpp"

namespace cltile::ops {

/// `reports` is null, or has room for a cltile_device_report for each matrix.
void enqueue_inverse_update(runtime::Call& call, fallback::InverseUpdate update, cl_mem reports);

}  // namespace cltile::ops
