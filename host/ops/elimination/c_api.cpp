#include <cltile/c/solve.h>

#include "host/core/c_shim.hpp"
#include "host/ops/elimination/api.hpp"

struct cltile_factors {
  cltile::Factors factors;
};

namespace cltile::c {
namespace {

std::optional<View> optional_view(const cltile_vector* vector) {
  if (vector == nullptr) return {};
  return View(*vector);
}

SolveOptions solve_options(const cltile_solve_options* options) {
  const cltile_solve_options given = complete(options);
  return {given.device_reports, given.positive_definite != 0, optional_view(given.log_abs_det),
          optional_view(given.det_sign)};
}

ops::ReportPlaces places_for(cltile_report* reports, const cltile_matrix& batch) {
  if (reports == nullptr) return {};
  return std::span(reports, batch.batch);
}

}  // namespace
}  // namespace cltile::c

cltile_status cltile_invert(cltile_context* context, const cltile_matrix* a,
                            const cltile_matrix* inverse, const cltile_invert_options* options,
                            cltile_report* reports, const cltile_sync* sync) {
  namespace c = cltile::c;
  return c::operation(context, sync, [&](const auto& own, const auto& after) {
    constexpr std::size_t first_size =
        offsetof(cltile_invert_options, device_reports) + sizeof(void*);
    const cltile_invert_options given = c::complete(options, first_size);
    const cltile_matrix& output = c::required(inverse, "invert: inverse");
    return cltile::ops::invert(
        own, c::required(a, "invert: a"), output,
        {given.refine != 0, given.device_reports, given.positive_definite != 0,
         c::optional_view(given.log_abs_det), c::optional_view(given.det_sign)},
        c::places_for(reports, output), after);
  });
}

cltile_status cltile_solve(cltile_context* context, const cltile_matrix* a, const cltile_matrix* b,
                           const cltile_matrix* x, cltile_report* reports,
                           const cltile_sync* sync) {
  return cltile_solve_with_options(context, a, b, x, nullptr, reports, sync);
}

cltile_status cltile_solve_with_options(cltile_context* context, const cltile_matrix* a,
                                        const cltile_matrix* b, const cltile_matrix* x,
                                        const cltile_solve_options* options, cltile_report* reports,
                                        const cltile_sync* sync) {
  namespace c = cltile::c;
  return c::operation(context, sync, [&](const auto& own, const auto& after) {
    const cltile_matrix& output = c::required(x, "solve: x");
    std::vector<cltile_report> unread;
    if (reports == nullptr) unread = cltile::ops::reports_for(own, "solve", "x", output);
    return cltile::ops::solve(own, c::required(a, "solve: a"), c::required(b, "solve: b"), output,
                              c::solve_options(options),
                              c::places_for(reports, output).value_or(unread), after);
  });
}

cltile_status cltile_enqueue_solve(cltile_context* context, const cltile_matrix* a,
                                   const cltile_matrix* b, const cltile_matrix* x,
                                   const cltile_solve_options* options, const cltile_sync* sync) {
  namespace c = cltile::c;
  return c::operation(context, sync, [&](const auto& own, const auto& after) {
    return cltile::enqueue_solve(own, c::required(a, "solve: a"), c::required(b, "solve: b"),
                                 c::required(x, "solve: x"), c::solve_options(options), after);
  });
}

cltile_status cltile_factor(cltile_context* context, const cltile_matrix* a,
                            const cltile_solve_options* options, cltile_factors** factors,
                            cltile_report* reports, const cltile_sync* sync) {
  namespace c = cltile::c;
  if (factors != nullptr) *factors = nullptr;
  return c::operation(context, sync, [&](const auto& own, const auto& after) {
    cltile_factors*& made = c::required(factors, "factor: factors");
    const cltile_matrix& input = c::required(a, "factor: a");
    const cltile::Factors result = cltile::ops::factor(own, input, c::solve_options(options),
                                                       c::places_for(reports, input), after);
    made = new cltile_factors{result};
    return result.event();
  });
}

cltile_status cltile_solve_factored(cltile_context* context, const cltile_factors* factors,
                                    const cltile_matrix* b, const cltile_matrix* x,
                                    const cltile_solve_options* options, cltile_report* reports,
                                    const cltile_sync* sync) {
  namespace c = cltile::c;
  return c::operation(context, sync, [&](const auto& own, const auto& after) {
    const cltile_matrix& output = c::required(x, "solve: x");
    return cltile::ops::solve(own, c::required(factors, "solve: factors").factors,
                              c::required(b, "solve: b"), output, c::solve_options(options),
                              c::places_for(reports, output), after);
  });
}

void cltile_factors_destroy(cltile_factors* factors) { delete factors; }
