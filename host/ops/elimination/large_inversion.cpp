// Blocked Gauss–Jordan in the output's memory: see invert/eliminate.cl and invert/large.cl.
#include <algorithm>
#include <cltile/error.hpp>

#include "host/ops/elimination/elimination.hpp"

namespace cltile::ops {

namespace {

void invert_in_blocks(Call& call, const plan::LargeInvertPlan& plan, const Operand& a,
                      const Operand& x, ReportTargets reports, GemmBy gemm_by) {
  const plan::Count n = a.shape.rows;
  const bool in_place = a == x;
  const auto originals = call.scratch_matrix(a.type, n, n, in_place ? plan.items : 0);
  const Elimination elimination(call, plan, a.type, n, gemm_by);

  for (plan::Count first = 0; first < a.shape.batch; first += plan.items) {
    const plan::Count count = std::min(plan.items, a.shape.batch - first);
    const Operand output = x.items(first, count);
    Operand input = a.items(first, count);
    if (in_place) {
      const Operand copy = originals.operand().items(0, count);
      input = output.shape.runs_along_rows() ? copy.transposed() : copy;
      enqueue_copy(call, output, input);
    }
    try {
      const bool transposes = output.shape.runs_along_rows();
      elimination.run_stages(input, output, reports, plan::scale_rows_stage, plan::load_stage);
      elimination.eliminate(transposes ? output.transposed() : output);
      elimination.run_stages(input, output, reports, plan::measure_stage,
                             transposes ? plan::transpose_stage : plan::unscale_stage);
    } catch (const Error&) {
      if (in_place) enqueue_copy(call, input, output);  // a failure must not cost the input
      throw;
    }
    reports.wanted.first_item += static_cast<cl_int>(count);
  }
}

}  // namespace

void enqueue_large_inversion(Call& call, const plan::LargeInvertPlan& plan, const Operand& a,
                             const Operand& x, ReportTargets reports, GemmBy gemm_by) {
  call.with_measured_scratch([&] { invert_in_blocks(call, plan, a, x, reports, gemm_by); });
}

}  // namespace cltile::ops
