#include "host/ops/elimination/launch.hpp"

#include <algorithm>
#include <cltile/error.hpp>

#include "host/ops/elimination/blocks.hpp"

namespace cltile::ops {
namespace {

using enum abi::EliminationStage;
using abi::EliminationStage;
using plan::Count;

runtime::Lease stages_workspace(const EliminationRun& run) {
  const Count elements = run.batch() * run.n() * workspace_columns(run);
  return run.call.scratch(run.is_over_gemm() ? elements * static_cast<Count>(size_of(run.work.type))
                                             : run.plan.workspace_bytes);
}

void eliminate_in_stages(const EliminationRun& run, const runtime::Lease& workspace) {
  run.launch_stages(stage_maxima, stage_load, workspace);
  if (run.is_over_gemm()) return eliminate_over_gemm(run, workspace);
  // The last panel of a Cholesky factorisation has nothing left to update.
  const Count end = run.n() - (run.is_definite() ? run.plan.block_width : 0);
  for (Count first = -run.plan.block_width; first < end; first += run.plan.block_width) {
    run.launch_stage(stage_eliminate, workspace, first);
  }
  if (run.is_definite() && run.inverts())
    run.launch_stages(stage_invert_factor, stage_multiply, workspace);
}

// A GPU swaps rows fastest where they are contiguous, and a CPU updates columns so.
void invert_in_stages(EliminationRun run) {
  const Operand& x = run.system.x;
  const bool transposes = x.shape.rows > 1 && x.shape.runs_along_rows() != run.is_over_gemm();
  run.work = transposes ? x.transposed() : x;
  const auto workspace = stages_workspace(run);
  eliminate_in_stages(run, workspace);
  run.launch_stages(run.is_definite() ? stage_mirror : stage_draw, stage_unscale, workspace);
  if (run.outputs.job.first_attempt == abi::Attempt::attempt_reversed)
    run.launch_stage(stage_reverse, workspace);
  if (transposes && (!run.is_definite() || is_complex(x.type)))
    run.launch_stage(stage_transpose, workspace);
}

// The stages of elimination/substitute.cl from `first` to the report. With no X, that is the
// factors'.
void substitute(const EliminationRun& run, EliminationStage first, EliminationStage last) {
  const plan::SubstitutionPlan& plan = run.plan.substitution;
  const Count parts = run.system.x.empty() ? 0 : plan.launch.groups;
  const Count slots = plan::divide_up(run.batch(), plan.rounds);
  const auto workspace = run.call.scratch(slots * plan.launch.groups * plan.group_bytes);
  const auto launch = [&](EliminationStage from, EliminationStage to, Count groups,
                          Count turns = 1) {
    for (Count turn = 0; turn < turns; ++turn) {
      run.launch(plan.launch, slots * groups, workspace,
                 {from, to, as_int(groups), as_int(plan.rounds), as_int(turn), 0, as_int(parts)});
    }
  };
  if (plan.joins_stages) return launch(first, last, 1);
  if (first == stage_estimate) {
    launch(stage_estimate_turn, stage_estimate_turn, 1, plan.estimate_turns);
    launch(first, first, 1);
  }
  if (last == stage_estimate) return;
  if (parts > 0) launch(stage_substitute, stage_substitute, parts, plan.column_turns);
  launch(last, last, plan.launch.groups);
}

// Only a kernel that does everything in one launch can try another order by itself.
Outputs for_one_attempt(Outputs outputs) {
  if (outputs.host_retries == nullptr) {
    outputs.job.first_attempt = abi::Attempt::attempt_last;
  } else {
    *outputs.host_retries = true;
  }
  return outputs;
}

template <class Body>
void for_each_run(Count batch, Count items, const Body& body) {
  for (Count first = 0; first < batch; first += items) body(first, std::min(items, batch - first));
}

void factor_run(EliminationRun run) {
  const auto workspace = stages_workspace(run);
  if (run.plan.whole.groups > 0) return run.launch_whole(workspace);
  run.work = run.work.block(0, 0, run.n(), run.n());
  eliminate_in_stages(run, workspace);
}

}  // namespace

void launch_inversion(Call& call, const plan::EliminationPlan& plan, const LinearSystem& system,
                      const Outputs& outputs, GemmBy gemm_by) {
  const Type type = system.a.type;
  const Count n = system.a.shape.rows;
  const bool is_whole = plan.whole.groups > 0;
  const bool keeps_copy = !is_whole && system.a == system.x;
  abi::StateLayout layout = plan::state_layout_of(call.target(), type, n, plan.goal);
  const auto states = call.scratch(layout.step * (!is_whole                  ? plan.items
                                                  : plan.workspace_bytes > 0 ? plan.whole.groups
                                                                             : 0));
  layout.start = states.offset();
  const auto work = call.scratch_matrix(
      type, keeps_copy ? plan::Shape::column_major(n, n, plan.items) : plan.work);

  for_each_run(system.x.shape.batch, plan.items, [&](Count first, Count count) {
    EliminationRun run{call,
                       plan,
                       system.items(first, count),
                       work.operand(),
                       states.buffer(),
                       layout,
                       outputs.items(first, count),
                       gemm_by};
    if (is_whole) return run.launch_whole(call.scratch(plan.workspace_bytes));
    run.outputs = for_one_attempt(run.outputs);
    if (!keeps_copy) return invert_in_stages(run);

    const Operand copy = work.operand().items(0, count);
    run.system.a = system.x.shape.runs_along_rows() ? copy.transposed() : copy;
    enqueue_copy(call, run.system.x, run.system.a);
    try {
      invert_in_stages(run);
    } catch (const Error&) {
      enqueue_copy(call, run.system.a, run.system.x);  // a failure must not cost the input
      throw;
    }
  });
}

void launch_factored(Call& call, const plan::EliminationPlan& plan, const LinearSystem& system,
                     const StoredFactors& factors, const Outputs& outputs, GemmBy gemm_by) {
  const Count n = system.a.shape.rows;
  const auto run_of = [&](Count first, Count count) {
    const StoredFactors own = factors.items(first, count);
    return EliminationRun{call,
                          plan,
                          system.items(first, count),
                          own.lu,
                          own.states,
                          own.layout,
                          factors.are_ready ? outputs.items(first, count)
                                            : for_one_attempt(outputs.items(first, count)),
                          gemm_by};
  };
  const auto unpadded = [&](EliminationRun run) {
    run.work = run.work.block(0, 0, n, n);
    return run;
  };
  const bool are_shared = factors.layout.step == 0;
  if (are_shared && !factors.are_ready) {
    factor_run(run_of(0, 1));
    substitute(unpadded(run_of(0, 1)), stage_estimate, stage_estimate);
  }
  for_each_run(system.a.shape.batch, plan.items, [&](Count first, Count count) {
    const bool are_ready = are_shared || factors.are_ready;
    if (!are_ready) factor_run(run_of(first, count));
    substitute(unpadded(run_of(first, count)), are_ready ? stage_substitute : stage_estimate,
               stage_report);
  });
}

void launch_factored(Call& call, const plan::EliminationPlan& plan, const LinearSystem& system,
                     const Outputs& outputs, GemmBy gemm_by) {
  const Operand& a = system.a;
  const bool is_shared = a.shape.batch > 1 && a.shape.batch_step == 0;
  const Count held = is_shared ? 1 : plan.items;
  const auto lu =
      call.scratch_matrix(a.type, plan::factors_shape(call.target(), a.type, a.shape.rows, held));
  StoredFactors factors{lu.operand(), nullptr,
                        plan::state_layout_of(call.target(), a.type, a.shape.rows, plan.goal)};
  const auto states = call.scratch(held * factors.layout.step);
  factors.states = states.buffer();
  factors.layout.start = states.offset();
  if (is_shared) return launch_factored(call, plan, system, factors.shared(), outputs, gemm_by);
  for_each_run(a.shape.batch, plan.items, [&](Count first, Count count) {
    launch_factored(call, plan, system.items(first, count), factors, outputs.items(first, count),
                    gemm_by);
  });
}

}  // namespace cltile::ops
