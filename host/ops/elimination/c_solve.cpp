#include <cltile/c/solve.h>

#include "host/core/c_shim.hpp"
#include "host/ops/elimination/solution.hpp"

cltile_status cltile_solve(cltile_context* context, const cltile_matrix* a, const cltile_matrix* b,
                           const cltile_matrix* x, cltile_report* reports,
                           const cltile_sync* sync) {
  namespace c = cltile::c;
  std::vector<cltile_report> own_reports;
  const cltile_status status = c::operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::ops::solve(own, c::required(a, "solve: a"), c::required(b, "solve: b"),
                              c::required(x, "solve: x"), own_reports, after);
  });
  if (reports != nullptr && (status == CLTILE_OK || status == CLTILE_SINGULAR)) {
    std::ranges::copy(own_reports, reports);
  }
  return status;
}
