#include <bit>

#include "host/fallback/route.hpp"
#include "host/ops/add/plan.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/copy/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

template <class Part>
cl_ulong bits_of_part(Part part) {
  using Wide = std::conditional_t<sizeof part == 4, cl_uint, cl_ulong>;
  return std::bit_cast<std::conditional_t<sizeof part == 2, cl_ushort, Wide>>(part);
}

abi::ElementBits stored_bits(Scalar value, Type type) {
  return visit_type(type, [&]<class T>(T element) -> abi::ElementBits {
    element = as_element<T>(value);
    if constexpr (is_complex(type_of<T>)) {
      return {bits_of_part(element.real()), bits_of_part(element.imag())};
    } else {
      return {bits_of_part(element), 0};
    }
  });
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
  const auto shapes = plan::with_long_columns({from.shape, from.shape, to.shape});
  from.shape = shapes.a;
  to.shape = shapes.c;
  fallback::run(call, CopyStep{{from, to}});
}

void enqueue_fill(Call& call, Scalar diagonal, Scalar elsewhere, Operand a) {
  if (a.empty()) return;
  if (a.shape.runs_along_rows()) a = a.transposed();
  fallback::run(call, FillStep{{diagonal, elsewhere, a}});
}

}  // namespace cltile::ops
