// Sizes scratch memory for a step that takes several leases.
#pragma once

#include "host/runtime/call.hpp"

namespace cltile::runtime {

/// Runs `body` twice: first with nothing enqueued, to add up its leases. Otherwise each of them
/// could replace the scratch buffer with a larger one, while the earlier ones kept theirs alive.
template <class Body>
void run_rehearsed(Call& call, const Body& body) {
  if (call.is_live()) call.session().scratch.reserve_for(body);
  body();
}

}  // namespace cltile::runtime
