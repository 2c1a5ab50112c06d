#include "host/core/c_shim.hpp"
#include "host/ops/elimination/inversion.hpp"

cltile_status cltile_invert(cltile_context* context, const cltile_matrix* a,
                            const cltile_matrix* inverse, const cltile_invert_options* options,
                            cltile_report* reports, const cltile_sync* sync) {
  namespace c = cltile::c;
  return c::operation(context, sync, [&](const auto& own, const auto& after) {
    const cltile_invert_options given = c::complete(options);
    const cltile_matrix& output = c::required(inverse, "invert: inverse");
    std::optional<std::span<cltile_report>> places;
    if (reports != nullptr) places.emplace(reports, output.batch);
    return cltile::ops::invert(own, c::required(a, "invert: a"), output,
                               {given.refine != 0, given.device_reports}, places, after);
  });
}
