#include <cltile/compare.hpp>

#include "host/core/c_shim.hpp"

cltile_status cltile_compare(cltile_context* context, const cltile_matrix* a,
                             const cltile_matrix* b, double tolerance,
                             cltile_comparison* comparison) {
  using cltile::c::required;
  return cltile::c::guarded([&] {
    cltile_comparison& result = required(comparison, "compare: comparison");
    result = cltile::compare(required(context, "context").context, required(a, "compare: a"),
                             required(b, "compare: b"),
                             tolerance < 0 ? std::nullopt : std::optional(tolerance));
  });
}
