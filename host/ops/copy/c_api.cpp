#include <cltile/operations.hpp>
#include <cltile/transfer.hpp>

#include "host/core/c_shim.hpp"

using cltile::c::operation;
using cltile::c::required;
using cltile::c::scalar;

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
