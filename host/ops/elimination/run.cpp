#include "host/ops/elimination/run.hpp"

#include <algorithm>

namespace cltile::ops {

using abi::EliminationStage;
using plan::Count;

void EliminationRun::launch(plan::Launch launch, Count groups, const runtime::Lease& workspace,
                            const abi::Stages& stages) const {
  launch.groups = groups;
  abi::EliminationJob job = outputs.job;
  job.goal = plan.goal;
  call.launch(abi::elimination, launch, system.a, system.b, system.x, work, outputs.log_modulus,
              outputs.sign, outputs.scales, *outputs.reports, outputs.device_reports, states,
              layout, workspace, job, stages);
}

void EliminationRun::launch_whole(const runtime::Lease& workspace) const {
  launch(
      plan.whole, plan::divide_up(batch(), plan.group_items), workspace,
      {{}, {}, 1, as_int(plan.rounds), 0, as_int(plan.block_width), as_int(plan.workspace_panels)});
}

void EliminationRun::launch_stage(EliminationStage stage, const runtime::Lease& workspace,
                                  Count column) const {
  using enum EliminationStage;
  if (stage == stage_choose && is_definite()) return;
  const bool has_one_block =
      stage == stage_eliminate && (column < 0 || (is_definite() && is_over_gemm()));
  const bool is_serial = stage == stage_choose || stage == stage_draw || stage == stage_assess ||
                         has_one_block || (stage == stage_maxima && is_definite());
  // On a GPU, each group needs a column of the workspace to unscale its rows.
  const Count most = stage == stage_unscale ? plan.block_width : plan.stages.groups;
  const Count groups = is_serial ? 1 : std::min(plan.stages.groups, most);
  launch(plan.stages, groups * batch(), workspace,
         {stage, stage, as_int(groups), 0, as_int(column), as_int(plan.block_width),
          as_int(plan.workspace_panels)});
}

void EliminationRun::launch_stages(EliminationStage first, EliminationStage last,
                                   const runtime::Lease& workspace) const {
  for (auto stage = static_cast<int>(first); stage <= static_cast<int>(last); ++stage) {
    launch_stage(static_cast<EliminationStage>(stage), workspace);
  }
}

}  // namespace cltile::ops
