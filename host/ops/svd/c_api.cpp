#include "host/ops/svd/api.hpp"

#include <cltile/c/singular_values.h>

#include "host/core/c_shim.hpp"

cltile_status cltile_singular_values(cltile_context* context, const cltile_matrix* a,
                                     const cltile_vector* values, const cltile_sync* sync) {
  namespace c = cltile::c;
  return c::operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::ops::singular_values(own, c::required(a, "singular_values: a"),
                                        c::required(values, "singular_values: values"), true,
                                        after);
  });
}
