#include <cltile/compare.hpp>
#include <cltile/print.hpp>
#include <sstream>

#include "host/core/c_shim.hpp"

namespace cltile::c {
namespace {

template <class Printed>
cltile_status print_to_file(cltile_context* context, FILE* out, const Printed* printed,
                            const cltile_print_options* given) {
  return guarded([&] {
    const cltile_print_options fields = complete(given);
    PrintOptions options{static_cast<PrintStyle>(fields.style), fields.digits, fields.full != 0};
    if (fields.threshold != 0) options.threshold = fields.threshold;
    if (fields.edge != 0) options.edge = fields.edge;
    required(out, "print: out");
    std::ostringstream text;
    text.exceptions(std::ios::badbit);
    print(required(context, "context").context, text, required(printed, "print: the view"),
          options);
    std::fwrite(text.view().data(), 1, text.view().size(), out);
  });
}

}  // namespace
}  // namespace cltile::c

cltile_status cltile_print(cltile_context* context, FILE* out, const cltile_matrix* matrix,
                           const cltile_print_options* options) {
  return cltile::c::print_to_file(context, out, matrix, options);
}

cltile_status cltile_print_vector(cltile_context* context, FILE* out, const cltile_vector* vector,
                                  const cltile_print_options* options) {
  return cltile::c::print_to_file(context, out, vector, options);
}

cltile_status cltile_compare(cltile_context* context, const cltile_matrix* a,
                             const cltile_matrix* b, double tolerance,
                             cltile_comparison* comparison) {
  using cltile::c::required;
  return cltile::c::guarded([&] {
    cltile_comparison& result = required(comparison, "compare: comparison");
    result = cltile::compare(required(context, "context").context, required(a, "compare: a"),
                             required(b, "compare: b"),
                             tolerance < 0 ? std::nullopt : std::optional(tolerance));
  });
}
