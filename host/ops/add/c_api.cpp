#include <cltile/operations.hpp>

#include "host/core/c_shim.hpp"

cltile_status cltile_add(cltile_context* context, cltile_scalar alpha, const cltile_matrix* a,
                         cltile_scalar beta, const cltile_matrix* b, const cltile_matrix* c,
                         const cltile_sync* sync) {
  using cltile::c::required;
  using cltile::c::scalar;
  return cltile::c::operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::add(own, scalar(alpha), required(a, "add: a"), scalar(beta),
                       required(b, "add: b"), required(c, "add: c"), after);
  });
}
