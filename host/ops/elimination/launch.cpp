#include "host/ops/elimination/launch.hpp"

#include <algorithm>
#include <cltile/error.hpp>

namespace cltile::ops {
namespace {

using enum abi::EliminationStage;
using abi::EliminationStage;
using plan::Count;

cl_int as_int(Count count) { return static_cast<cl_int>(count); }

// What every launch is told of one run of matrices.
struct Run {
  Call& call;
  const plan::EliminationPlan& plan;
  LinearSystem system;
  Operand work;
  cl_mem states;
  abi::StateLayout layout;
  Outputs outputs;
  GemmBy gemm_by;

  Count n() const { return system.a.shape.rows; }
  Count batch() const { return system.a.shape.batch; }
  bool inverts() const { return plan.goal != plan::Goal::goal_factors; }

  void launch(plan::Launch launch, Count groups, const runtime::Lease& workspace,
              const abi::Stages& stages) const {
    launch.groups = groups;
    abi::EliminationJob job = outputs.job;
    job.goal = plan.goal;
    call.launch(abi::elimination, launch, system.a, system.b, system.x, work, outputs.log_modulus,
                outputs.sign, outputs.scales, *outputs.reports, outputs.device_reports, states,
                layout, workspace, job, stages);
  }

  void launch_whole(const runtime::Lease& workspace) const {
    launch(plan.whole, plan::divide_up(batch(), plan.group_items), workspace,
           {{}, {}, 1, as_int(plan.rounds), 0, as_int(plan.block_width), 0});
  }

  void launch_stage(EliminationStage stage, const runtime::Lease& workspace,
                    Count column = 0) const {
    const bool is_serial =
        stage == stage_choose || stage == stage_draw || stage == stage_assess || column < 0;
    // On a GPU, each group needs a column of the workspace to unscale its rows.
    const Count most = stage == stage_unscale ? plan.block_width : plan.stages.groups;
    const Count groups = is_serial ? 1 : std::min(plan.stages.groups, most);
    launch(plan.stages, groups * batch(), workspace,
           {stage, stage, as_int(groups), 0, as_int(column), as_int(plan.block_width), 0});
  }

  void launch_stages(EliminationStage first, EliminationStage last,
                     const runtime::Lease& workspace) const {
    for (auto stage = static_cast<int>(first); stage <= static_cast<int>(last); ++stage) {
      launch_stage(static_cast<EliminationStage>(stage), workspace);
    }
  }
};

// Swaps `rows` as the block that starts at step `first` did, and solves their pivot rows.
void solve_pivot_rows(const Run& run, const Operand& block, const Operand& rows,
                      const Operand& forward, Count first, Count own_column) {
  const Count count = block.shape.cols;
  plan::Launch launch = run.plan.pivot_rows;
  launch.groups = run.batch() * plan::divide_up(rows.shape.cols, run.plan.pivot_rows_span);
  run.call.launch(abi::solve_pivot_rows, launch, block.block(0, 0, count, count), rows, forward,
                  run.states, run.layout, {as_int(first), as_int(own_column)});
}

// One step of LU. `rows` starts at the pivot row of step `first`, and has `count` factored columns
// from `own_column` on.
void update_around(const Run& run, const Operand& rows, Count first, Count own_column,
                   Count count) {
  if (rows.shape.cols == count) return;
  solve_pivot_rows(run, rows.block(0, own_column, count, count), rows, {}, first, own_column);
  const Count right = own_column + count;
  const Count height = rows.shape.rows - count;
  const Count width = rows.shape.cols - right;
  enqueue_gemm(run.call, -1, rows.block(count, own_column, height, count),
               rows.block(0, right, count, width), 1, rows.block(count, right, height, width),
               run.gemm_by);
}

// L·U of a block that starts at the pivot row of step `first`, a panel at a time.
void factor_block(const Run& run, const Operand& block, Count first) {
  plan::Launch launch = run.plan.panel;
  launch.groups = run.batch();
  for (Count done = 0; done < block.shape.cols; done += run.plan.panel_width) {
    const Count count = std::min(run.plan.panel_width, block.shape.cols - done);
    const Operand rows = block.block(done, 0, block.shape.rows - done, block.shape.cols);
    run.call.launch(abi::factor_panel, launch, rows.block(0, done, rows.shape.rows, count),
                    run.states, run.layout, {as_int(first + done), as_int(run.n() - first - done)});
    update_around(run, rows, first + done, done, count);
  }
}

void factor_in_blocks(const Run& run) {
  const Count n = run.n();
  for (Count first = 0; first < n; first += run.plan.block_width) {
    const Count count = std::min(run.plan.block_width, n - first);
    const Operand rows = run.work.block(first, 0, n - first, n);
    factor_block(run, rows.block(0, first, n - first, count), first);
    update_around(run, rows, first, first, count);
  }
}

// Blocked Gauss–Jordan. A block is factored apart, with the rows above its pivots moved to the end.
void invert_in_blocks(const Run& run, const runtime::Lease& workspace) {
  const Count n = run.n();
  const Type type = run.work.type;
  Operand blocks{workspace.buffer(), type,
                 plan::Shape::column_major(n, run.plan.block_width, run.batch())};
  blocks.shape.offset = workspace.offset() / static_cast<Count>(size_of(type));
  const auto solved = run.call.scratch_matrix(type, n, run.plan.block_width, run.batch());
  for (Count first = 0; first < n; first += run.plan.block_width) {
    const Count count = std::min(run.plan.block_width, n - first);
    const Count below = n - first - count;
    const Operand block = blocks.block(0, 0, n, count);
    const Operand forward = solved.operand().block(0, 0, n, count).transposed();
    run.launch_stage(stage_eliminate, workspace, first);
    factor_block(run, block, first);
    solve_pivot_rows(run, block, run.work.block(first, 0, n - first, n), forward, first, first);
    enqueue_gemm(run.call, -1, block.block(count, 0, below, count), forward, 1,
                 run.work.block(first + count, 0, below, n), run.gemm_by);
    enqueue_gemm(run.call, -1, block.block(count + below, 0, first, count), forward, 1,
                 run.work.block(0, 0, first, n), run.gemm_by);
  }
}

void eliminate_in_stages(const Run& run, const runtime::Lease& workspace) {
  run.launch_stages(stage_maxima, stage_load, workspace);
  if (run.plan.panel.groups == 0) {
    for (Count first = -run.plan.block_width; first < run.n(); first += run.plan.block_width) {
      run.launch_stage(stage_eliminate, workspace, first);
    }
  } else if (run.inverts()) {
    invert_in_blocks(run, workspace);
  } else {
    factor_in_blocks(run);
  }
}

// A GPU swaps rows fastest where they are contiguous, and a CPU updates columns so.
void invert_in_stages(Run run) {
  const bool by_rows = run.plan.panel.groups > 0;
  const Operand& x = run.system.x;
  const bool transposes = x.shape.rows > 1 && x.shape.runs_along_rows() != by_rows;
  run.work = transposes ? x.transposed() : x;
  const Count block_bytes = run.n() * run.plan.block_width * static_cast<Count>(size_of(x.type));
  const auto workspace =
      run.call.scratch(by_rows ? run.batch() * block_bytes : run.plan.workspace_bytes);
  eliminate_in_stages(run, workspace);
  run.launch_stages(stage_draw, stage_unscale, workspace);
  if (run.outputs.job.first_attempt == abi::Attempt::attempt_reversed)
    run.launch_stage(stage_reverse, workspace);
  if (transposes) run.launch_stage(stage_transpose, workspace);
}

// The stages of elimination/substitute.cl from `first` to the report. With no X, that is the
// factors'.
void substitute(const Run& run, EliminationStage first, EliminationStage last) {
  const plan::SubstitutionPlan& plan = run.plan.substitution;
  const Count parts = run.system.x.empty() ? 0 : plan.launch.groups;
  const Count slots = plan::divide_up(run.batch(), plan.rounds);
  const auto workspace = run.call.scratch(slots * plan.launch.groups * plan.group_bytes);
  const auto launch = [&](EliminationStage from, EliminationStage to, Count groups) {
    run.launch(plan.launch, slots * groups, workspace,
               {from, to, as_int(groups), as_int(plan.rounds), 0, 0, as_int(parts)});
  };
  if (plan.joins_stages) return launch(first, last, 1);
  if (first == stage_estimate) launch(first, first, 1);
  if (last == stage_estimate) return;
  if (parts > 0) launch(stage_substitute, stage_substitute, parts);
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

void factor_run(Run run) {
  const auto workspace = run.call.scratch(run.plan.workspace_bytes);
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
    Run run{call,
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
    return Run{call,
               plan,
               system.items(first, count),
               own.lu,
               own.states,
               own.layout,
               factors.are_ready ? outputs.items(first, count)
                                 : for_one_attempt(outputs.items(first, count)),
               gemm_by};
  };
  const auto unpadded = [&](Run run) {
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
