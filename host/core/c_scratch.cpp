#include <cltile/c/scratch.h>

#include "host/core/c_shim.hpp"

size_t cltile_scratch_size(const cltile_context* context) {
  return context == nullptr ? 0 : context->context.scratch_size();
}

cltile_status cltile_reserve_scratch(cltile_context* context, size_t bytes) {
  namespace c = cltile::c;
  return c::guarded([&] { c::required(context, "context").context.reserve_scratch(bytes); });
}

cltile_status cltile_release_scratch(cltile_context* context) {
  namespace c = cltile::c;
  return c::guarded([&] { c::required(context, "context").context.release_scratch(); });
}
