// Completes a context's options from the environment.
#pragma once

#include <cltile/context.hpp>

namespace cltile::runtime {

#ifdef CLTILE_WITH_CLBLAST
inline constexpr bool is_built_with_clblast = true;
#else
inline constexpr bool is_built_with_clblast = false;
#endif

/// Gives each option that is at its default the value of its variable. Throws for a bad value.
ContextOptions with_environment(ContextOptions options);

}  // namespace cltile::runtime
