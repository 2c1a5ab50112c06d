// Contexts that compute double in floats, whatever the device has.
#pragma once

#include "host/internals.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {

inline const Context& emulating_context() {
  // CLBlast cannot emulate, so where it is forced the device's own family serves.
  static const Context context(
      {.kernels = Internals(shared_context()).target().family, .emulate_double = true});
  return context;
}

inline const Context& flushing_context() {
  static const Context context(ContextOptions{.flush_denormals = true});
  return context;
}

}  // namespace cltile::test
