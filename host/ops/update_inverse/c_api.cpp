#include <cltile/update_inverse.hpp>

#include "host/core/c_shim.hpp"

cltile_status cltile_update_inverse(cltile_context* context, cltile_scalar alpha,
                                    const cltile_vector* x, const cltile_vector* y,
                                    cltile_scalar beta, const cltile_matrix* inverse,
                                    const cltile_update_inverse_options* options,
                                    const cltile_sync* sync) {
  using cltile::c::required;
  using cltile::c::scalar;
  return cltile::c::operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::update_inverse(own, scalar(alpha), required(x, "update_inverse: x"),
                                  required(y, "update_inverse: y"), scalar(beta),
                                  required(inverse, "update_inverse: inverse"),
                                  {cltile::c::complete(options).device_reports}, after);
  });
}
