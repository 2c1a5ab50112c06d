// copy, fill and set_identity.
#include "host/ops/copy/plan.hpp"

#include <bit>
#include <cltile/operations.hpp>
#include <cmath>

#include "host/core/checks.hpp"
#include "host/fallback/route.hpp"
#include "host/ops/copy/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile {
namespace ops {
namespace {

abi::ElementBits stored_bits(Scalar value, Type type) {
  const auto bits = [&](double part) -> cl_ulong {
    if (real_type(type) == Type::float64) return std::bit_cast<cl_ulong>(part);
    if (type == Type::float16) return Half(part).bits;
    return std::bit_cast<cl_uint>(static_cast<float>(part));
  };
  return {bits(value.re), bits(value.im)};
}

struct CopyStep : fallback::Copy {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  plan::SweepPlan plan(const plan::Target& target) const {
    return plan::plan_copy(target, from.type, from.shape, to.type, to.shape);
  }
  void launch(Call& call, const plan::SweepPlan& plan) const {
    call.launch(abi::copy, plan.launch, from, to, plan.sweep);
  }
};

struct FillStep : fallback::Fill {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  plan::SweepPlan plan(const plan::Target& target) const {
    return plan::plan_fill(target, a.type, a.shape);
  }
  void launch(Call& call, const plan::SweepPlan& plan) const {
    call.launch(
        abi::fill, plan.launch, a,
        {.diagonal = stored_bits(diagonal, a.type), .elsewhere = stored_bits(elsewhere, a.type)},
        plan.sweep);
  }
};

Event fill_with(const Context& context, std::string_view operation, Scalar diagonal,
                Scalar elsewhere, const View& a, const WaitList& after) {
  const Checks checks(context, operation);
  const Checked matrix = checks.operand("a", a, Access::write);
  if (diagonal == elsewhere) checks.scalar("value", elsewhere, matrix.type);
  if (matrix.type == Type::float16 && std::isfinite(elsewhere.re) &&
      std::isinf(static_cast<float>(Half(elsewhere.re)))) {
    checks.refuse("value is {}, which overflows a half", elsewhere.re);
  }
  return checks.run(after, [&](Call& call) { enqueue_fill(call, diagonal, elsewhere, matrix); });
}

}  // namespace

void enqueue_copy(Call& call, Operand from, Operand to) {
  if (to.empty()) return;
  if (to.shape.runs_along_rows()) {
    from = from.transposed();
    to = to.transposed();
  }
  fallback::run(call, CopyStep{{from, to}});
}

void enqueue_fill(Call& call, Scalar diagonal, Scalar elsewhere, Operand a) {
  if (a.empty()) return;
  if (a.shape.runs_along_rows()) a = a.transposed();
  fallback::run(call, FillStep{{diagonal, elsewhere, a}});
}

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
