// CLBlast, on the same queue and buffers as cltile.
#pragma once

#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

/// As installed, and if asked with the best known gemm parameters for a CPU.
/// Empty in a build without CLBlast.
std::vector<Peer> clblast_peers(bool with_tuned);

}  // namespace cltile::benchmark
