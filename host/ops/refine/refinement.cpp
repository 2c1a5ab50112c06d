#include "host/ops/refine/refinement.hpp"

#include <algorithm>
#include <cltile/error.hpp>

#include "host/fallback/route.hpp"
#include "host/ops/refine/plan.hpp"
#include "host/ops/refine/self_test.hpp"

namespace cltile::ops {
namespace {

void enqueue_newton_rounds(Call& call, const plan::RefinePlan& plan, const Operand& a,
                           const Operand& x, const ReportTargets& reports) {
  const auto iterate = call.scratch_matrix(x.type, plan.work);
  const auto residual = call.scratch_matrix(x.type, plan.work);
  const auto correction = call.scratch_matrix(x.type, plan.work);
  const auto courses = call.scratch(plan.courses_bytes);
  const auto norms = call.scratch(plan.norms_bytes);
  const Operand& y = iterate.operand();
  const auto run = [&](const plan::SweepPlan& over, plan::NewtonStage stage, bool first) {
    call.launch(over.launch, x, y, correction.operand(), courses, norms, reports.host,
                reports.device, reports.wanted, stage, cl_int{first}, over.sweep);
  };
  run(plan.elements, plan::NewtonStage::start, true);
  for (int round = 0; round < plan::newton_rounds; ++round) {
    call.launch(plan.residual.launch, y, a, residual.operand(), courses, plan.residual.sweep);
    enqueue_gemm(call, 1, residual.operand(), y, 0, correction.operand());
    run(plan.columns, plan::NewtonStage::measure, round == 0);
    run(plan.matrices, plan::NewtonStage::decide, round == 0);
    run(plan.elements, plan::NewtonStage::advance, round == 0);
  }
}

struct RefineStep : fallback::Refinement {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  /// Null in a self-test.
  const ReportTargets* reports = nullptr;

  plan::RefinePlan plan(const plan::Target& target) const {
    return plan::plan_refine(target, x.type, x.shape.rows, x.shape.batch);
  }
  void launch(Call& call, const plan::RefinePlan& plan) const {
    if (reports != nullptr) return enqueue_newton_rounds(call, plan, a, x, *reports);
    // Reports of zeros say that no matrix is singular.
    const auto zeros = call.scratch(x.shape.batch * plan::Count{sizeof(Report)});
    call.enqueue("clEnqueueFillBuffer", [&](cl_command_queue queue, runtime::Order order) {
      constexpr cl_int zero = 0;
      return clEnqueueFillBuffer(queue, zeros.buffer(), &zero, sizeof zero,
                                 static_cast<std::size_t>(zeros.offset()),
                                 static_cast<std::size_t>(x.shape.batch) * sizeof(Report),
                                 order.wait_count, order.wait_list, order.event);
    });
    enqueue_newton_rounds(call, plan, a, x, {zeros, nullptr, {.to_host = 1}});
  }
};

void invert_and_refine(Call& call, const Operand& a, const Operand& x,
                       const ReportTargets& reports) {
  const plan::Count n = x.shape.rows;
  const bool in_place = a == x;
  const auto original = call.scratch_matrix(x.type, n, n, in_place ? x.shape.batch : 0);
  if (in_place) enqueue_copy(call, a, original.operand());
  enqueue_inversion(call, a, x, reports);
  try {
    fallback::run(call, RefineStep{{in_place ? original.operand() : a, x}, &reports});
  } catch (const Error&) {
    if (in_place) enqueue_copy(call, original.operand(), x);  // a failure must not cost the input
    throw;
  }
}

}  // namespace

void enqueue_refined_inversion(Call& call, const Operand& a, const Operand& x,
                               const ReportTargets& reports) {
  ReportTargets own = reports;
  const plan::Count at_once = plan::refined_at_once(x.type, x.shape.rows);
  for (plan::Count first = 0; first < x.shape.batch; first += at_once) {
    const plan::Count count = std::min(at_once, x.shape.batch - first);
    own.wanted.first_item = static_cast<cl_int>(first);
    call.with_measured_scratch(
        [&] { invert_and_refine(call, a.items(first, count), x.items(first, count), own); });
  }
}

}  // namespace cltile::ops
