// Inversion on checked operands, for use inside a call.
#pragma once

#include <cltile/invert.hpp>
#include <span>

#include "host/ops/elimination/plan_invert.hpp"
#include "host/ops/elimination/reports.hpp"

namespace cltile::ops {

/// `x` is either `a` or apart from it, and is not empty.
void enqueue_inversion(Call& call, const Operand& a, const Operand& x,
                       const ReportTargets& reports);

/// The part of that for matrices too large for one launch.
void enqueue_large_inversion(Call& call, const plan::LargeInvertPlan& plan, const Operand& a,
                             const Operand& x, ReportTargets reports, GemmBy gemm_by);

/// The front door. With `reports`, which has a place per matrix, it waits and throws
/// SingularError; without, it only enqueues.
Event invert(const Context& context, const View& a, const View& inverse,
             const InvertOptions& options, std::optional<std::span<Report>> reports,
             const WaitList& after);

}  // namespace cltile::ops
