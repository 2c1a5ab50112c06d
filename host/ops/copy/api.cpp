// copy, fill and set_identity.
#include <cltile/operations.hpp>
#include <cmath>

#include "host/core/checks.hpp"
#include "host/ops/steps.hpp"

namespace cltile {
namespace ops {
namespace {

Event fill_with(const Context& context, std::string_view operation, Scalar diagonal,
                Scalar elsewhere, const View& a, const WaitList& after) {
  const Checks checks(context, operation);
  const Checked matrix = checks.operand("a", a, Access::write);
  if (diagonal == elsewhere) checks.scalar("value", elsewhere, matrix.type);
  if (std::isfinite(elsewhere.re) && std::isinf(rounded_to(matrix.type, elsewhere).re)) {
    checks.refuse("value is {}, which overflows a {}", elsewhere.re, name_of(matrix.type));
  }
  return checks.run(after, [&](Call& call) { enqueue_fill(call, diagonal, elsewhere, matrix); });
}

}  // namespace
}  // namespace ops

Event copy(const Context& context, const View& from, const View& to, const WaitList& after) {
  const ops::Checks checks(context, "copy");
  ops::Checked source = checks.input("from", from);
  const ops::Checked destination = checks.operand("to", to, ops::Access::write);
  if (from.rows() != to.rows() || from.cols() != to.cols()) {
    checks.refuse("from is {}, but to is {}", dimensions(source), dimensions(destination));
  }
  if (is_complex(from.type()) && !is_complex(to.type())) {
    checks.refuse("from is {} and to is {}, which would lose the imaginary parts",
                  name_of(from.type()), name_of(to.type()));
  }
  checks.apart(source, destination);

  return checks.run(after, [&](ops::Call& call) { ops::enqueue_copy(call, source, destination); });
}

Event fill(const Context& context, Scalar value, const View& a, const WaitList& after) {
  return ops::fill_with(context, "fill", value, value, a, after);
}

Event set_identity(const Context& context, const View& a, const WaitList& after) {
  return ops::fill_with(context, "set_identity", 1, 0, a, after);
}

}  // namespace cltile
