#include "host/fallback/route.hpp"
#include "host/ops/add/plan.hpp"
#include "host/ops/add/self_test.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

struct SumStep : fallback::Sum {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  plan::SweepPlan plan(const plan::Target& target) const {
    return plan::plan_add(target, c.type, {a.shape, b.shape, c.shape});
  }
  void launch(Call& call, const plan::SweepPlan& plan) const {
    const auto is_c = [&](const Operand& input) {
      return input.buffer == c.buffer && input.shape.offset == c.shape.offset;
    };
    const bool is_read = (alpha != 0 && is_c(a)) || (beta != 0 && is_c(b));
    call.launch(abi::add, plan.launch, a, b, c, {c.type, alpha}, {c.type, beta}, coverage,
                !is_read && plan::outgrows_cache(c.type, {a.shape, b.shape, c.shape}), plan.sweep);
  }
};

// An input and its factor, at C's size. With a tiny factor it is a halved copy of the input.
class Addend {
 public:
  Addend(Call& call, Scalar factor, const Operand& input, const Operand& c)
      : times_(plan::doublings_to_normal(factor, c.type)),
        factor_(plan::doubled(factor, times_)),
        halved_(call.scratch_matrix(c.type, input.shape.rows, input.shape.cols,
                                    times_ > 0 ? input.shape.batch : 0)),
        operand_(factor == 0  ? c
                 : times_ > 0 ? halved_.operand()
                              : input) {
    if (times_ > 0) {
      enqueue_copy(call, input, operand_);
      enqueue_halving(call, operand_, times_);
    }
    operand_.shape = operand_.shape.repeated_to(c.shape);
  }

  Scalar factor() const { return factor_; }
  const Operand& operand() const { return operand_; }

 private:
  int times_;
  Scalar factor_;
  runtime::ScratchMatrix halved_;
  Operand operand_;
};

}  // namespace

void enqueue_add(Call& call, Scalar alpha, Operand a, Scalar beta, Operand b, Operand c,
                 Coverage coverage) {
  if (c.empty()) return;
  if (c.shape.runs_along_rows()) {
    for (Operand* operand : {&a, &b, &c}) *operand = operand->transposed();
    coverage.region = plan::transposed(coverage.region);
  }
  const Addend first(call, alpha, a, c), second(call, beta, b, c);
  SumStep step{{first.factor(), first.operand(), second.factor(), second.operand(), c, coverage}};
  if (coverage.region == plan::Region::whole) {
    const auto shapes = plan::with_long_columns({step.a.shape, step.b.shape, c.shape});
    step.a.shape = shapes.a;
    step.b.shape = shapes.b;
    step.c.shape = shapes.c;
  }
  fallback::run(call, step);
}

}  // namespace cltile::ops
