#include "host/ops/elimination/elimination.hpp"

#include <algorithm>

namespace cltile::ops {

Elimination::Elimination(Call& call, const plan::LargeInvertPlan& plan, Type type, plan::Count cols,
                         GemmBy gemm_by)
    : call_(call),
      plan_(plan),
      gemm_by_(gemm_by),
      ledgers_(call.scratch(plan.items * plan.ledger_bytes)),
      tiles_(call.scratch(plan.local_tile ? 0 : (uses_steps() ? 2 : plan.items) * plan.tile_bytes)),
      workspace_(call.scratch(plan.workspace_bytes)),
      tickets_(call.scratch(plan.ticket_bytes)),
      lifted_(call.scratch_matrix(type, plan.block_width, cols, uses_steps() ? 0 : plan.items)) {}

void Elimination::run_stages(const Operand& a, const Operand& x, const ReportTargets& reports,
                             cl_int first, cl_int last) const {
  const bool all_serial = plan_.first_serial_stage == plan::scale_rows_stage;
  while (first <= last) {
    const bool serial =
        all_serial || (first >= plan_.first_serial_stage && first < plan::unscale_stage);
    const cl_int through = all_serial ? last : serial ? plan::unscale_stage - 1 : first;
    const plan::Count groups = serial ? 1 : plan_.stages.groups;
    call_.launch(for_each_matrix(plan_.stages, groups, x), a, x, reports.host, reports.device,
                 reports.wanted, ledgers_, plan_.ledger_bytes, as_int(groups), first, through);
    first = through + 1;
  }
}

void Elimination::eliminate(const Operand& work, const std::optional<Operand>& upper) const {
  const plan::Count n = work.shape.rows;
  const bool forward = upper.has_value();
  if (uses_steps()) {
    for (plan::Count first = -plan_.panel_width; first < n; first += plan_.panel_width) {
      call_.launch(for_each_matrix(plan_.step, first < 0 ? 1 : plan_.step.groups, work), work,
                   upper.value_or(work), ledgers_, tiles_, plan_.tile_bytes, workspace_, tickets_,
                   as_int(first), as_int(plan_.panel_width));
    }
    return;
  }
  // Narrow panels keep the one work-group that eliminates them quick, and wide blocks keep gemm so.
  for (plan::Count begin = 0; begin < n; begin += plan_.block_width) {
    const Columns block{begin, std::min(begin + plan_.block_width, n)};
    const plan::Count first_row = forward ? begin : 0;
    for (plan::Count first = begin; first < block.end; first += plan_.panel_width) {
      const Columns panel{first, std::min(first + plan_.panel_width, block.end)};
      eliminate_panel(work, upper.value_or(work), first_row, panel);
      spread_steps(work, first_row, panel, block);
    }
    spread_steps(work, first_row, block, {first_row, work.shape.cols});
  }
}

void Elimination::eliminate_panel(const Operand& work, const Operand& upper, plan::Count first_row,
                                  Columns panel) const {
  const auto launch = [&](const auto& tile) {
    call_.launch(for_each_matrix(plan_.panel, 1, work), work, upper, ledgers_, plan_.ledger_bytes,
                 tile, plan_.tile_bytes, as_int(first_row), as_int(panel.begin),
                 as_int(panel.count()));
  };
  if (plan_.local_tile) {
    launch(runtime::LocalMemory{plan_.tile_bytes});
  } else {
    launch(tiles_);
  }
}

// Gives the steps of the columns `from` to the rest of the columns `to`, which lie around them.
void Elimination::spread_steps(const Operand& work, plan::Count first_row, Columns from,
                               Columns to) const {
  const Operand lifted = lifted_.operand().items(0, work.shape.batch);
  const plan::Count groups = plan::divide_up(to.count() - from.count(), plan_.lift_span);
  call_.launch(for_each_matrix(plan_.lift, groups, work), work, lifted, ledgers_,
               plan_.ledger_bytes, as_int(from.begin), as_int(from.count()), as_int(to.begin),
               as_int(to.end), as_int(plan_.lift_span));
  const plan::Count rows = work.shape.rows - first_row;
  for (const Columns side : {Columns{to.begin, from.begin}, Columns{from.end, to.end}}) {
    enqueue_gemm(call_, 1, work.block(first_row, from.begin, rows, from.count()),
                 lifted.block(0, side.begin, from.count(), side.count()), 1,
                 work.block(first_row, side.begin, rows, side.count()), gemm_by_);
  }
}

}  // namespace cltile::ops
