#include "host/ops/refine/enqueue.hpp"

#include <algorithm>
#include <cltile/error.hpp>

#include "host/fallback/route.hpp"
#include "host/ops/gemm/enqueue.hpp"
#include "host/ops/refine/plan.hpp"
#include "host/ops/refine/self_test.hpp"

namespace cltile::ops {
namespace {

void enqueue_newton_rounds(Call& call, const plan::RefinePlan& plan, const Operand& a,
                           const Operand& x, const Outputs& outputs) {
  using abi::NewtonStage;
  const auto iterate = call.scratch_matrix(x.type, plan.work);
  const auto residual = call.scratch_matrix(x.type, plan.work);
  const auto correction = call.scratch_matrix(x.type, plan.work);
  const auto scaled = call.scratch_matrix(x.type, plan.is_wide() ? plan.work : plan::Shape{});
  const auto states = call.scratch(plan.states_bytes);
  const auto ended = call.scratch(x.shape.batch * plan::Count{sizeof(cl_int)});
  const auto norms = call.scratch(plan.norms_bytes);
  const Operand &y = iterate.operand(), &l = residual.operand(), &d = correction.operand();
  const auto run = [&](const plan::SweepPlan& over, NewtonStage stage, int round) {
    call.launch(abi::newton_stage, over.launch, a, x, outputs.scales, scaled.operand(), y,
                plan.is_wide() ? l : scaled.operand(), d, states, ended, norms, *outputs.reports,
                outputs.device_reports, outputs.job, {stage, round}, over.sweep);
  };
  run(plan.elements, NewtonStage::newton_start, 0);
  for (int round = 0; round < plan::newton_rounds; ++round) {
    if (plan.is_wide()) {
      launch_gemm(call, plan.wide_residual, {-1, y, scaled.operand(), 1, l}, Type::float64, ended);
      launch_gemm(call, plan.correction, {1, l, y, 0, d}, x.type, ended);
    } else {
      call.launch(abi::inverse_residual, plan.residual.launch, y, a, outputs.scales, l, ended,
                  plan.residual.sweep);
      enqueue_gemm(call, 1, l, y, 0, d);
    }
    run(plan.columns, NewtonStage::newton_measure, round);
    run(plan.matrices, NewtonStage::newton_decide, round);
    run(plan.elements, NewtonStage::newton_advance, round);
  }
  if (outputs.job.definite != 0) run(plan.elements, NewtonStage::newton_symmetrise, 0);
}

struct RefineStep : fallback::Refinement {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  /// Null in a self-test.
  const Outputs* outputs = nullptr;

  plan::RefinePlan plan(const plan::Target& target) const {
    return plan::plan_refine(target, x.type, x.shape.rows, x.shape.batch);
  }
  void launch(Call& call, const plan::RefinePlan& plan) const {
    const auto nowhere = call.scratch(0);
    enqueue_newton_rounds(call, plan, a, x, outputs != nullptr ? *outputs : Outputs{&nowhere});
  }
};

void invert_and_refine(Call& call, const Operand& a, const Operand& x, Outputs outputs) {
  const plan::Count n = x.shape.rows;
  const bool in_place = a == x;
  const auto original = call.scratch_matrix(x.type, n, n, in_place ? x.shape.batch : 0);
  const auto scales = call.scratch_matrix(x.type, n, 2, x.shape.batch);
  outputs.scales = scales.operand();
  if (in_place) enqueue_copy(call, a, original.operand());
  enqueue_inversion(call, a, x, outputs);
  try {
    fallback::run(call, RefineStep{{in_place ? original.operand() : a, x}, &outputs});
  } catch (const Error&) {
    if (in_place) enqueue_copy(call, original.operand(), x);  // a failure must not cost the input
    throw;
  }
}

}  // namespace

void enqueue_refined_inversion(Call& call, const Operand& a, const Operand& x,
                               const Outputs& outputs) {
  const plan::Count at_once = plan::refined_at_once(x.type, x.shape.rows);
  for (plan::Count first = 0; first < x.shape.batch; first += at_once) {
    const plan::Count count = std::min(at_once, x.shape.batch - first);
    call.with_measured_scratch([&] {
      invert_and_refine(call, a.items(first, count), x.items(first, count),
                        outputs.items(first, count));
    });
  }
}

}  // namespace cltile::ops
