#include "host/ops/elimination/blocks.hpp"

#include <algorithm>

namespace cltile::ops {
namespace {

using plan::Count;

Operand as_columns(const EliminationRun& run, const runtime::Lease& workspace) {
  Operand columns{workspace.buffer(), run.work.type,
                  plan::Shape::column_major(run.n(), workspace_columns(run), run.batch())};
  columns.shape.offset = workspace.offset() / static_cast<Count>(size_of(columns.type));
  return columns;
}

// Swaps `rows` as the block that starts at step `first` did, and solves their pivot rows.
void solve_pivot_rows(const EliminationRun& run, const Operand& block, const Operand& rows,
                      const Operand& forward, Count first, Count own_column) {
  const Count count = block.shape.cols;
  plan::Launch launch = run.plan.pivot_rows;
  launch.groups = run.batch() * plan::divide_up(rows.shape.cols, run.plan.pivot_rows_span);
  run.call.launch(abi::solve_pivot_rows, launch, block.block(0, 0, count, count), rows, forward,
                  run.states, run.layout, {as_int(first), as_int(own_column)});
}

// One step of LU. `rows` starts at the pivot row of step `first`, and has `count` factored columns
// from `own_column` on.
void update_around(const EliminationRun& run, const Operand& rows, Count first, Count own_column,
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
void factor_block(const EliminationRun& run, const Operand& block, Count first) {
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

void factor_in_blocks(const EliminationRun& run) {
  const Count n = run.n();
  for (Count first = 0; first < n; first += run.plan.block_width) {
    const Count count = std::min(run.plan.block_width, n - first);
    const Operand rows = run.work.block(first, 0, n - first, n);
    factor_block(run, rows.block(0, first, n - first, count), first);
    update_around(run, rows, first, first, count);
  }
}

// Blocked Gauss–Jordan. A block is factored apart, with the rows above its pivots moved to the end.
void invert_in_blocks(const EliminationRun& run, const runtime::Lease& workspace) {
  const Count n = run.n();
  const Operand blocks = as_columns(run, workspace);
  const auto solved = run.call.scratch_matrix(blocks.type, n, run.plan.block_width, run.batch());
  for (Count first = 0; first < n; first += run.plan.block_width) {
    const Count count = std::min(run.plan.block_width, n - first);
    const Count below = n - first - count;
    const Operand block = blocks.block(0, 0, n, count);
    const Operand forward = solved.operand().block(0, 0, n, count).transposed();
    run.launch_stage(abi::EliminationStage::stage_eliminate, workspace, first);
    factor_block(run, block, first);
    solve_pivot_rows(run, block, run.work.block(first, 0, n - first, n), forward, first, first);
    enqueue_gemm(run.call, -1, block.block(count, 0, below, count), forward, 1,
                 run.work.block(first + count, 0, below, n), run.gemm_by);
    enqueue_gemm(run.call, -1, block.block(count + below, 0, first, count), forward, 1,
                 run.work.block(0, 0, first, n), run.gemm_by);
  }
}

void update_lower_triangle(const EliminationRun& run, Scalar alpha, const Operand& a,
                           const Operand& b, Scalar beta, const Operand& c) {
  enqueue_triangle_gemm(run.call, alpha, a, b, beta, c, {plan::Region::lower, 0});
}

// The three steps of elimination/cholesky.cl. See also elimination/gpu/definite_rows.cl.
void factor_definite(const EliminationRun& run, const runtime::Lease& workspace) {
  const Operand columns = as_columns(run, workspace);
  for (Count first = 0; first < run.n(); first += run.plan.block_width) {
    run.launch_stage(abi::EliminationStage::stage_eliminate, workspace, first);
    const Count count = run.plan.block_width, next = first + count, below = run.n() - next;
    if (below <= 0) break;
    const Operand multipliers = run.work.block(next, first, below, count);
    const Operand forward = columns.block(0, 0, below, count).transposed();
    solve_pivot_rows(run, run.work.block(first, first, count, count).conjugated(),
                     multipliers.transposed(), forward, first, -1);
    update_lower_triangle(run, -1, multipliers, forward.conjugated(), 1,
                          run.work.block(next, next, below, below));
  }
}

void invert_factor(const EliminationRun& run, const runtime::Lease& workspace, Count last) {
  const Operand adjoint = run.work.transposed().conjugated();
  for (Count first = last; first >= 0; first -= run.plan.block_width) {
    const Count width = run.n() - first, count = std::min(run.plan.block_width, width);
    const Operand forward = as_columns(run, workspace).block(0, 0, width, count).transposed();
    solve_pivot_rows(run, adjoint.block(first, first, count, count),
                     run.work.block(first, first, count, width), forward, first, 0);
    enqueue_gemm(run.call, -1, adjoint.block(0, first, first, count), forward, 1,
                 run.work.block(0, first, first, width), run.gemm_by);
  }
}

void multiply_factors(const EliminationRun& run, const runtime::Lease& workspace, Count last) {
  const Operand columns = as_columns(run, workspace);
  for (Count first = last; first >= 0; first -= run.plan.block_width) {
    const Count end = std::min(first + run.plan.block_width, run.n());
    run.launch_stage(abi::EliminationStage::stage_multiply, workspace, first);
    update_lower_triangle(run, 1, columns.block(0, run.plan.block_width, end, end - first),
                          columns.block(0, 0, end, end - first).transposed().conjugated(),
                          first == last ? 0 : 1, run.work.block(0, 0, end, end));
  }
}

}  // namespace

Count workspace_columns(const EliminationRun& run) {
  return run.plan.block_width * (run.is_definite() ? 2 : run.inverts() ? 1 : 0);
}

void eliminate_over_gemm(const EliminationRun& run, const runtime::Lease& workspace) {
  if (!run.is_definite())
    return run.inverts() ? invert_in_blocks(run, workspace) : factor_in_blocks(run);
  factor_definite(run, workspace);
  if (!run.inverts()) return;
  const Count last = (run.n() - 1) / run.plan.block_width * run.plan.block_width;
  invert_factor(run, workspace, last);
  multiply_factors(run, workspace, last);
}

}  // namespace cltile::ops
