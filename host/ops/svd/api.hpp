// The front door for singular values.
#pragma once

#include <cltile/singular_values.hpp>

namespace cltile::ops {

/// If it `waits`, it throws NotFiniteError for a matrix or a value that is not finite.
Event singular_values(const Context& context, const View& a, const View& values, bool waits,
                      const WaitList& after);

}  // namespace cltile::ops
