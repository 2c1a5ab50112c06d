// Singular values of checked operands, for use inside a call.
#pragma once

#include "abi/svd.h"
#include "host/runtime/call.hpp"

namespace cltile::ops {

/// A is not empty. `statuses` receives an int for each matrix, such as abi::SVD_SUCCESS.
void enqueue_spectrum(runtime::Call& call, const runtime::Operand& a,
                      const runtime::Operand& values, const runtime::Lease& statuses);

}  // namespace cltile::ops
