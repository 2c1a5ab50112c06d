// Blocked Gauss–Jordan in the output's memory: see invert/eliminate.cl and invert/large.cl.
#include <algorithm>
#include <cltile/error.hpp>

#include "host/ops/inversion.hpp"
#include "host/plan/invert.hpp"

namespace cltile::ops {
namespace {

// Takes up to plan.items matrices at a time through every launch, in one set of scratch memory.
class BlockedInversion {
 public:
  BlockedInversion(Call& call, const plan::LargeInvertPlan& plan, Type type, plan::Count n,
                   GemmBy gemm_by)
      : call_(call),
        plan_(plan),
        n_(n),
        gemm_by_(gemm_by),
        ledgers_(call.scratch(plan.items * plan.ledger_bytes)),
        tiles_(
            call.scratch(plan.local_tile ? 0 : (uses_steps() ? 2 : plan.items) * plan.tile_bytes)),
        workspace_(call.scratch(plan.workspace_bytes)),
        tickets_(call.scratch(plan.ticket_bytes)),
        lifted_(call.scratch_matrix(type, plan.block_width, n, plan.items)) {}

  void invert(const Operand& a, const Operand& x, const ReportTargets& reports) {
    const bool transposes = x.shape.runs_along_rows();
    work_ = transposes ? x.transposed() : x;
    run_stages(a, x, reports, plan::scale_rows_stage, plan::load_stage);
    if (uses_steps()) {
      eliminate_by_steps();
    } else {
      eliminate_by_panels();
    }
    run_stages(a, x, reports, plan::measure_stage,
               transposes ? plan::transpose_stage : plan::unscale_stage);
  }

 private:
  static cl_int narrow(plan::Count count) { return static_cast<cl_int>(count); }
  bool uses_steps() const { return plan_.step.groups > 0; }

  plan::Launch for_each_matrix(plan::Launch launch, plan::Count groups) const {
    launch.groups = groups * work_.shape.batch;
    return launch;
  }

  void run_stages(const Operand& a, const Operand& x, const ReportTargets& reports, cl_int first,
                  cl_int last) {
    while (first <= last) {
      const bool all_serial = plan_.first_serial_stage == plan::scale_rows_stage;
      const bool serial =
          all_serial || (first >= plan_.first_serial_stage && first < plan::unscale_stage);
      const cl_int through = all_serial ? last : serial ? plan::unscale_stage - 1 : first;
      const plan::Count groups = serial ? 1 : plan_.stages.groups;
      call_.launch(for_each_matrix(plan_.stages, groups), a, x, reports.host, reports.device,
                   reports.wanted, ledgers_, plan_.ledger_bytes, narrow(groups), first, through);
      first = through + 1;
    }
  }

  void eliminate_by_steps() {
    for (plan::Count first = -plan_.panel_width; first < n_; first += plan_.panel_width) {
      call_.launch(for_each_matrix(plan_.step, first < 0 ? 1 : plan_.step.groups), work_, ledgers_,
                   tiles_, plan_.tile_bytes, workspace_, tickets_, narrow(first),
                   narrow(plan_.panel_width));
    }
  }

  // Narrow panels keep the one work-group that eliminates them quick, and wide blocks keep gemm so.
  void eliminate_by_panels() {
    for (plan::Count begin = 0; begin < n_; begin += plan_.block_width) {
      const plan::Count end = std::min(begin + plan_.block_width, n_);
      for (plan::Count first = begin; first < end; first += plan_.panel_width) {
        const plan::Count count = std::min(plan_.panel_width, end - first);
        eliminate_panel(first, count);
        spread_steps(first, count, begin, end);
      }
      spread_steps(begin, end - begin, 0, n_);
    }
  }

  void eliminate_panel(plan::Count first, plan::Count count) {
    const auto launch = [&](const auto& tile) {
      call_.launch(for_each_matrix(plan_.panel, 1), work_, ledgers_, plan_.ledger_bytes, tile,
                   plan_.tile_bytes, narrow(first), narrow(count));
    };
    if (plan_.local_tile) {
      launch(runtime::LocalMemory{plan_.tile_bytes});
    } else {
      launch(tiles_);
    }
  }

  // Gives the other columns from `begin` to `end` the steps of `count` columns from `first`.
  void spread_steps(plan::Count first, plan::Count count, plan::Count begin, plan::Count end) {
    const Operand lifted = lifted_.operand().items(0, work_.shape.batch);
    call_.launch(for_each_matrix(plan_.lift, plan::divide_up(end - begin - count, plan_.lift_span)),
                 work_, lifted, ledgers_, plan_.ledger_bytes, narrow(first), narrow(count),
                 narrow(begin), narrow(end), narrow(plan_.lift_span));
    for (const auto& [left, right] : {std::pair(begin, first), std::pair(first + count, end)}) {
      enqueue_gemm(call_, 1, work_.block(0, first, n_, count),
                   lifted.block(0, left, count, right - left), 1,
                   work_.block(0, left, n_, right - left), gemm_by_);
    }
  }

  Call& call_;
  const plan::LargeInvertPlan& plan_;
  plan::Count n_;
  GemmBy gemm_by_;
  runtime::Lease ledgers_;
  runtime::Lease tiles_;
  runtime::Lease workspace_;
  runtime::Lease tickets_;
  runtime::ScratchMatrix lifted_;
  Operand work_;
};

}  // namespace

void enqueue_large_inversion(Call& call, const plan::LargeInvertPlan& plan, const Operand& a,
                             const Operand& x, ReportTargets reports, GemmBy gemm_by) {
  const plan::Count n = a.shape.rows;
  const bool in_place = a == x;
  const auto originals = call.scratch_matrix(a.type, n, n, in_place ? plan.items : 0);
  BlockedInversion inversion(call, plan, a.type, n, gemm_by);

  for (plan::Count first = 0; first < a.shape.batch; first += plan.items) {
    const plan::Count count = std::min(plan.items, a.shape.batch - first);
    const Operand output = x.items(first, count);
    Operand input = a.items(first, count);
    if (in_place) {
      const Operand copy = originals.operand().items(0, count);
      input = output.shape.runs_along_rows() ? copy.transposed() : copy;
      enqueue_copy(call, output, input);
    }
    reports.wanted.first_item = static_cast<cl_int>(first);
    try {
      inversion.invert(input, output, reports);
    } catch (const Error&) {
      if (in_place) enqueue_copy(call, input, output);  // a failure must not cost the input
      throw;
    }
  }
}

}  // namespace cltile::ops
