// Forward elimination of [A B probes] in scratch memory, then back substitution by blocks.
#include "host/ops/solution.hpp"

#include <algorithm>

#include "host/ops/elimination.hpp"
#include "host/plan/solve.hpp"

namespace cltile::ops {

void enqueue_solution(Call& call, const Operand& a, const Operand& b, const Operand& x,
                      const runtime::Lease& reports) {
  using plan::Count;
  using plan::SolvePass;
  const Count n = a.shape.rows;
  const Count sides = b.shape.cols;
  const Count extra = sides + plan::solve_probes;
  const bool on_clblast = call.session().options.kernels == Kernels::clblast;
  const auto plan = call.prepare([&](const plan::Target& target) {
    return plan::plan_solve(target, {a.type, n, x.shape.batch, on_clblast, extra});
  });
  const Count items = plan.elimination.items;
  const Count block = plan.elimination.block_width;
  const auto works = call.scratch_matrix(a.type, n, n + extra, items);
  const auto uppers = call.scratch_matrix(a.type, block, n, items);
  const auto all_notes = call.scratch_matrix(a.type, 2, extra, items);
  const Elimination elimination(call, plan.elimination, a.type, n + extra,
                                GemmBy::first_that_works);

  for (Count first = 0; first < x.shape.batch; first += items) {
    const Count count = std::min(items, x.shape.batch - first);
    const Operand work = works.operand().items(0, count);
    const Operand upper = uppers.operand().items(0, count);
    const Operand matrix = work.block(0, 0, n, n);
    const ReportTargets to{reports, nullptr, {.first_item = as_int(first), .to_host = 1}};
    const auto run = [&](SolvePass pass, Count first_row = 0) {
      call.launch(for_each_matrix(plan.columns, plan.columns.groups, work), work, upper,
                  all_notes.operand(), to.host, to.device, to.wanted, elimination.ledgers(),
                  plan.elimination.ledger_bytes, as_int(plan.columns.groups), pass,
                  as_int(first_row));
    };

    elimination.run_stages(a.items(first, count), matrix, to, plan::scale_rows_stage,
                           plan::load_stage);
    enqueue_copy(call, b.items(first, count), work.block(0, n, n, sides));
    run(SolvePass::prepare);
    // The last two probes are the matrix times the first two.
    enqueue_gemm(call, 1, matrix, work.block(0, n + sides, n, 2), 0,
                 work.block(0, n + extra - 2, n, 2));

    elimination.eliminate(work, upper);
    for (Count top = (n - 1) / block * block; top >= 0; top -= block) {
      const Count rows = std::min(block, n - top);
      run(SolvePass::substitute, top);
      enqueue_gemm(call, -1, work.block(0, top, top, rows), work.block(top, n, rows, extra), 1,
                   work.block(0, n, top, extra));
    }

    run(SolvePass::finish);
    run(SolvePass::weigh);
    enqueue_copy(call, work.block(0, n, n, sides), x.items(first, count));
  }
}

}  // namespace cltile::ops
