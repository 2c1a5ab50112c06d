// LIBXSMM and Eigen, for batches of small real matrices. Each lives in a module beside the program,
// because it is built for this machine's instructions, and only on request.
#pragma once

#include "bench/peers/module.hpp"

namespace cltile::benchmark {

/// `module` is "libxsmm" or "eigen", and `name` is the peer's.
LoadedPeers load_native_peer(const std::string& module, const std::string& name);

}  // namespace cltile::benchmark
