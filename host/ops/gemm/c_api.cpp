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

cltile_status cltile_symmetric_rank_k_update(cltile_context* context, cltile_scalar alpha,
                                             const cltile_matrix* a, cltile_scalar beta,
                                             const cltile_matrix* c, cltile_triangle triangle,
                                             const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::symmetric_rank_k_update(
        own, scalar(alpha), required(a, "symmetric_rank_k_update: a"), scalar(beta),
        required(c, "symmetric_rank_k_update: c"), static_cast<cltile::Triangle>(triangle), after);
  });
}

cltile_status cltile_hermitian_rank_k_update(cltile_context* context, double alpha,
                                             const cltile_matrix* a, double beta,
                                             const cltile_matrix* c, cltile_triangle triangle,
                                             const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::hermitian_rank_k_update(own, alpha, required(a, "hermitian_rank_k_update: a"),
                                           beta, required(c, "hermitian_rank_k_update: c"),
                                           static_cast<cltile::Triangle>(triangle), after);
  });
}
