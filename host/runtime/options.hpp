// Completes a context's options from the environment.
#pragma once

#include <cltile/context.hpp>

namespace cltile::runtime {

/// Gives each option that is at its default the value of its variable. Throws for a bad value.
ContextOptions with_environment(ContextOptions options);

}  // namespace cltile::runtime
