// cltile itself, as a contender.
#pragma once

#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

/// The C++ interface, on every problem.
Peer cltile_peer();

/// The C interface, on tiny products and updates.
Peer cltile_c_peer(const Context& context);

/// Double in pairs of floats, on the product that is compared with float.
Peer cltile_emulated_peer(const Context& context);
inline constexpr std::size_t emulated_order = 512;

/// Float inversion at n = 1000, with `refine`.
Peer cltile_refined_peer();

}  // namespace cltile::benchmark
