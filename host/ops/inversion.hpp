// Inversion on checked operands, for use inside a call.
#pragma once

#include <cltile/invert.hpp>
#include <span>

#include "host/ops/steps.hpp"
#include "host/plan/invert.hpp"

namespace cltile::ops {

/// Mirrors invert/report.cl.
struct Reporting {
  cl_int first_item = 0;
  cl_int to_host = 0;
  cl_int to_device = 0;
  cl_int keeps_singular_input = 0;
};

/// Where the reports go: REPORT_PARAMETERS in a kernel.
struct ReportTargets {
  const runtime::Lease& host;
  cl_mem device;
  Reporting wanted;
};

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
