// What the drop-in takes from the environment.
#pragma once

#include <cltile/context.hpp>
#include <cstddef>

namespace cltile::blas {

/// CLTILE_DEVICE's device. Without it, the ranks of an MPI job take the best devices in turn.
Context make_context();

/// The bytes of operands that may be on the device at once: CLTILE_BLAS_MEMORY, or a default.
std::size_t staging_limit(const DeviceFacts& facts);

}  // namespace cltile::blas
