#include <cltile/precision.hpp>

#include "host/core/c_shim.hpp"

cltile_status cltile_measure_precision(cltile_context* context, cltile_precision* precision) {
  namespace c = cltile::c;
  return c::guarded([&] {
    cltile_precision& result = c::required(precision, "precision");
    result = cltile::measure_precision(c::required(context, "context").context);
  });
}
