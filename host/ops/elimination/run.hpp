// One run of matrices that go through an elimination plan together, and its launches.
#pragma once

#include "host/ops/elimination/enqueue.hpp"
#include "host/ops/elimination/plan.hpp"

namespace cltile::ops {

inline cl_int as_int(plan::Count count) { return static_cast<cl_int>(count); }

struct EliminationRun {
  Call& call;
  const plan::EliminationPlan& plan;
  LinearSystem system;
  Operand work;
  cl_mem states;
  abi::StateLayout layout;
  Outputs outputs;
  GemmBy gemm_by;

  plan::Count n() const { return system.a.shape.rows; }
  plan::Count batch() const { return system.a.shape.batch; }
  bool inverts() const { return plan.goal != plan::Goal::goal_factors; }
  bool is_definite() const { return outputs.job.definite != 0; }
  /// Whether the host puts the elimination together from blocks and gemm, as for a GPU.
  bool is_over_gemm() const { return plan.pivot_rows.groups > 0; }

  void launch(plan::Launch launch, plan::Count groups, const runtime::Lease& workspace,
              const abi::Stages& stages) const;
  void launch_whole(const runtime::Lease& workspace) const;
  void launch_stage(abi::EliminationStage stage, const runtime::Lease& workspace,
                    plan::Count column = 0) const;
  void launch_stages(abi::EliminationStage first, abi::EliminationStage last,
                     const runtime::Lease& workspace) const;
};

}  // namespace cltile::ops
