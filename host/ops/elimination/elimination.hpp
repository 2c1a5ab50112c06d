// The launches of a blocked elimination, for inversions and solves: see invert/eliminate.cl.
#pragma once

#include "host/ops/elimination/inversion.hpp"

namespace cltile::ops {

/// Holds the scratch memory for up to `plan.items` matrices of `cols` columns at a time.
class Elimination {
 public:
  Elimination(Call& call, const plan::LargeInvertPlan& plan, Type type, plan::Count cols,
              GemmBy gemm_by);

  /// Runs the stages of invert/large.cl from `first` to `last`.
  void run_stages(const Operand& a, const Operand& x, const ReportTargets& reports, cl_int first,
                  cl_int last) const;

  /// `work` is column-major. For a forward plan, `upper` receives U's diagonal blocks, side by
  /// side.
  void eliminate(const Operand& work, const std::optional<Operand>& upper = {}) const;

  const runtime::Lease& ledgers() const { return ledgers_; }

 private:
  struct Columns {
    plan::Count begin, end;
    plan::Count count() const { return end - begin; }
  };

  bool uses_steps() const { return plan_.step.groups > 0; }
  void eliminate_panel(const Operand& work, const Operand& upper, plan::Count first_row,
                       Columns panel) const;
  void spread_steps(const Operand& work, plan::Count first_row, Columns from, Columns to) const;

  Call& call_;
  const plan::LargeInvertPlan& plan_;
  GemmBy gemm_by_;
  runtime::Lease ledgers_;
  runtime::Lease tiles_;
  runtime::Lease workspace_;
  runtime::Lease tickets_;
  runtime::ScratchMatrix lifted_;
};

/// `launch` with `groups` work-groups for each matrix of `batch`.
inline plan::Launch for_each_matrix(plan::Launch launch, plan::Count groups, const Operand& batch) {
  launch.groups = groups * batch.shape.batch;
  return launch;
}

inline cl_int as_int(plan::Count count) { return static_cast<cl_int>(count); }

}  // namespace cltile::ops
