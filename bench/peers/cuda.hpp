// cuBLAS and cuSOLVER. They live in a module beside the program, so that it starts without them.
#pragma once

#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

struct CudaPeers {
  std::vector<Peer> peers;
  /// The libraries' versions, or why there are no peers.
  std::string description;
};

/// On the CUDA device that has this name.
CudaPeers load_cuda_peers(const std::string& device_name);

/// The module's one entry point.
extern "C" [[gnu::visibility("default")]] void cltile_make_cuda_peers(const char* device_name,
                                                                      CudaPeers* result);

}  // namespace cltile::benchmark
