#include "host/ops/inversion.hpp"

#include "host/plan/invert.hpp"

namespace cltile::ops {

void enqueue_inversion(Call& call, const Operand& a, const Operand& x,
                       const ReportTargets& reports) {
  const plan::InvertProblem problem{a.type, a.shape.rows, a.shape.batch, inverts_over_gemm(call)};
  const plan::InvertMethod method = plan::choose_invert_method(call.target(), problem);
  if (method == plan::InvertMethod::large) {
    enqueue_large_inversion(call, a, x, reports);
    return;
  }
  const bool is_tiny = method == plan::InvertMethod::tiny;
  const auto plan = call.prepare([&](const plan::Target& target) {
    return is_tiny ? plan::plan_tiny_invert(target, problem)
                   : plan::plan_small_invert(target, problem);
  });
  const auto launch = [&](const auto&... rest) {
    call.launch(plan.launch, a, x, reports.host, reports.device, reports.wanted, rest...,
                plan.rounds);
  };
  if (is_tiny) {
    launch();
  } else if (plan.local_bytes > 0) {
    launch(runtime::LocalMemory{plan.local_bytes}, plan.team_size, plan.team_bytes,
           plan.ledger_bytes);
  } else {
    launch(call.scratch(plan.workspace_bytes), plan.team_size, plan.team_bytes, plan.ledger_bytes);
  }
}

}  // namespace cltile::ops
