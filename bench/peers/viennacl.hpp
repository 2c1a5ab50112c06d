// ViennaCL's LU factorisation, as a way to invert on the same queue.
#pragma once

#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

/// Empty in a build without ViennaCL.
std::vector<Peer> viennacl_peers(const Context& context);

}  // namespace cltile::benchmark
