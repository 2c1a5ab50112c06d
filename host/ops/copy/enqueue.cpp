#include <bit>

#include "host/fallback/route.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/copy/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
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

}  // namespace cltile::ops
