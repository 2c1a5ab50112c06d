#include <cltile/operations.hpp>

#include "host/core/c_shim.hpp"

using cltile::c::operation;
using cltile::c::required;
using cltile::c::scalar;

cltile_status cltile_gemm(cltile_context* context, cltile_scalar alpha, const cltile_matrix* a,
                          const cltile_matrix* b, cltile_scalar beta, const cltile_matrix* c,
                          const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::gemm(own, scalar(alpha), required(a, "gemm: a"), required(b, "gemm: b"),
                        scalar(beta), required(c, "gemm: c"), after);
  });
}
