#include <cltile/c/fallback.h>
#include <fmt/core.h>

#include "host/core/c_shim.hpp"
#include "host/runtime/session.hpp"

size_t cltile_fallback_count(const cltile_context* context) {
  if (context == nullptr) return 0;
  cltile::runtime::Session& session = context->context.session();
  const auto lock = session.lock();
  return session.health().fallbacks().size();
}

cltile_status cltile_fallback_get(const cltile_context* context, size_t index,
                                  cltile_fallback* fallback) {
  using cltile::c::required;
  return cltile::c::guarded([&] {
    cltile::runtime::Session& session = required(context, "context").context.session();
    const auto lock = session.lock();
    if (index >= session.health().fallbacks().size()) {
      throw cltile::InvalidArgument(
          fmt::format("the context has made {} switches, so none has index {}",
                      session.health().fallbacks().size(), index));
    }
    const cltile::Fallback& made =
        *std::next(session.health().fallbacks().begin(), static_cast<std::ptrdiff_t>(index));
    required(fallback, "fallback") = {made.operation.c_str(), static_cast<cltile_type>(made.type),
                                      static_cast<cltile_kernels>(made.from),
                                      static_cast<cltile_kernels>(made.to), made.reason.c_str()};
  });
}
