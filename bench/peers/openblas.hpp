// OpenBLAS and its LAPACK, on host copies of the operands.
#pragma once

#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

/// One call on all cores, or for a batch a loop of them; and a batch shared out among threads.
std::vector<Peer> openblas_peers();

/// Its version, the kernels that it chose for this CPU, and its threads.
std::string openblas_description();

}  // namespace cltile::benchmark
