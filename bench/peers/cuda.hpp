// cuBLAS and cuSOLVER.
#pragma once

#include "bench/peers/module.hpp"

namespace cltile::benchmark {

/// On the CUDA device that has this name.
LoadedPeers load_cuda_peers(const std::string& device_name);

/// The module's one entry point.
extern "C" [[gnu::visibility("default")]] void cltile_make_cuda_peers(const char* device_name,
                                                                      LoadedPeers* result);

}  // namespace cltile::benchmark
