#include <cltile/operations.hpp>

#include "host/core/c_shim.hpp"

using cltile::c::operation;
using cltile::c::required;
using cltile::c::scalar;

cltile_status cltile_rank1_update(cltile_context* context, cltile_scalar alpha,
                                  const cltile_vector* x, const cltile_vector* y,
                                  const cltile_matrix* a, const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::rank1_update(own, scalar(alpha), required(x, "rank1_update: x"),
                                required(y, "rank1_update: y"), required(a, "rank1_update: a"),
                                after);
  });
}

cltile_status cltile_symmetric_rank1_update(cltile_context* context, cltile_scalar alpha,
                                            const cltile_vector* x, const cltile_matrix* a,
                                            cltile_triangle triangle, const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::symmetric_rank1_update(
        own, scalar(alpha), required(x, "symmetric_rank1_update: x"),
        required(a, "symmetric_rank1_update: a"), static_cast<cltile::Triangle>(triangle), after);
  });
}

cltile_status cltile_hermitian_rank1_update(cltile_context* context, double alpha,
                                            const cltile_vector* x, const cltile_matrix* a,
                                            cltile_triangle triangle, const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::hermitian_rank1_update(own, alpha, required(x, "hermitian_rank1_update: x"),
                                          required(a, "hermitian_rank1_update: a"),
                                          static_cast<cltile::Triangle>(triangle), after);
  });
}
