// Contexts that compute double in floats, whatever the device has.
#pragma once

#include "tests/support/device_matrix.hpp"

namespace cltile::test {

inline const Context& emulating_context() {
  static const Context context(ContextOptions{.emulate_double = true});
  return context;
}

inline const Context& flushing_context() {
  static const Context context(ContextOptions{.flush_denormals = true});
  return context;
}

}  // namespace cltile::test
