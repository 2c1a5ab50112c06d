// Forward elimination of [A B probes] in scratch memory, then back substitution by blocks.
#include "host/ops/elimination/solution.hpp"

#include <algorithm>

#include "host/fallback/route.hpp"
#include "host/ops/elimination/elimination.hpp"
#include "host/ops/elimination/plan_solve.hpp"
#include "host/ops/elimination/self_test.hpp"

namespace cltile::ops {
namespace {

void launch_solution(Call& call, const plan::SolvePlan& plan, const fallback::Solution& solution,
                     const runtime::Lease& reports, GemmBy gemm_by) {
  using plan::Count;
  using plan::SolvePass;
  const Operand& a = solution.a;
  const Operand& b = solution.b;
  const Operand& x = solution.x;
  const Count n = a.shape.rows;
  const Count sides = b.shape.cols;
  const Count extra = sides + plan::solve_probes;
  const Count items = plan.elimination.items;
  const Count block = plan.elimination.block_width;
  const auto works = call.scratch_matrix(a.type, n, n + extra, items);
  const auto uppers = call.scratch_matrix(a.type, block, n, items);
  const auto all_notes = call.scratch_matrix(a.type, 1, extra, items);
  const Elimination elimination(call, plan.elimination, a.type, n + extra, gemm_by);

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
                 work.block(0, n + extra - 2, n, 2), gemm_by);

    elimination.eliminate(work, upper);
    for (Count top = (n - 1) / block * block; top >= 0; top -= block) {
      const Count rows = std::min(block, n - top);
      run(SolvePass::substitute, top);
      enqueue_gemm(call, -1, work.block(0, top, top, rows), work.block(top, n, rows, extra), 1,
                   work.block(0, n, top, extra), gemm_by);
    }

    run(SolvePass::finish);
    run(SolvePass::weigh);
    enqueue_copy(call, work.block(0, n, n, sides), x.items(first, count));
  }
}

template <GemmBy gemm_by>
struct SolveStep : fallback::Solution {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  /// Null in a self-test.
  const runtime::Lease* reports = nullptr;

  plan::SolvePlan plan(const plan::Target& target) const {
    return plan::plan_solve(target,
                            {a.type, a.shape.rows, x.shape.batch, gemm_by == GemmBy::clblast,
                             b.shape.cols + plan::solve_probes});
  }
  void launch(Call& call, const plan::SolvePlan& plan) const {
    const auto unread =
        call.scratch(reports == nullptr ? x.shape.batch * plan::Count{sizeof(Report)} : 0);
    call.with_measured_scratch([&] {
      launch_solution(call, plan, *this, reports == nullptr ? unread : *reports, gemm_by);
    });
  }
};

struct FirstSolveStep : SolveStep<GemmBy::first_that_works> {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  void run_on_clblast(Call& call) const {
    fallback::run(call, SolveStep<GemmBy::clblast>{{a, b, x}, reports});
  }
};

}  // namespace

void enqueue_solution(Call& call, const Operand& a, const Operand& b, const Operand& x,
                      const runtime::Lease& reports) {
  fallback::run(call, FirstSolveStep{{{a, b, x}, &reports}});
}

}  // namespace cltile::ops
