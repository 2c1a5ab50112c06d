#include <cltile/operations.hpp>
#include <cltile/transfer.hpp>

#include "host/ops/c/shim.hpp"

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

cltile_status cltile_copy(cltile_context* context, const cltile_matrix* from,
                          const cltile_matrix* to, const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::copy(own, required(from, "copy: from"), required(to, "copy: to"), after);
  });
}

cltile_status cltile_fill(cltile_context* context, cltile_scalar value, const cltile_matrix* a,
                          const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::fill(own, scalar(value), required(a, "fill: a"), after);
  });
}

cltile_status cltile_set_identity(cltile_context* context, const cltile_matrix* a,
                                  const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::set_identity(own, required(a, "set_identity: a"), after);
  });
}

cltile_status cltile_upload(cltile_context* context, const void* host, size_t bytes,
                            cltile_layout host_layout, const cltile_matrix* to,
                            const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    const auto* data = static_cast<const std::byte*>(host);
    if (bytes != 0) required(data, "upload: host");
    return cltile::upload_bytes(own, {data, bytes}, required(to, "upload: to"),
                                static_cast<cltile::Layout>(host_layout), after);
  });
}

cltile_status cltile_download(cltile_context* context, const cltile_matrix* from, void* host,
                              size_t bytes, cltile_layout host_layout, const cltile_sync* sync) {
  return operation(context, sync, [&](const auto& own, const auto& after) {
    auto* data = static_cast<std::byte*>(host);
    if (bytes != 0) required(data, "download: host");
    return cltile::download_bytes(own, required(from, "download: from"), {data, bytes},
                                  static_cast<cltile::Layout>(host_layout), after);
  });
}
