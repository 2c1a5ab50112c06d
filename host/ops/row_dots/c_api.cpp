#include <cltile/operations.hpp>

#include "host/core/c_shim.hpp"

cltile_status cltile_row_dots(cltile_context* context, const cltile_matrix* a,
                              const cltile_matrix* b, const cltile_vector* dots,
                              const cltile_sync* sync) {
  using cltile::c::required;
  return cltile::c::operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::row_dots(own, required(a, "row_dots: a"), required(b, "row_dots: b"),
                            required(dots, "row_dots: dots"), after);
  });
}
