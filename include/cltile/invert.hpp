// Gauss–Jordan inversion with partial pivoting.
//
// `inverse` is either `a` itself or does not overlap it. A matrix is singular when a pivot is zero
// or not finite, or its report's `error` reaches 0.25. Its output is then NaN, and the rest of its
// batch is still inverted.
#pragma once

#include <cltile/c/invert.h>
#include <cltile/context.hpp>
#include <cltile/error.hpp>
#include <cltile/view.hpp>

#include <vector>

namespace cltile {

using DeviceReport = cltile_device_report;

struct InvertOptions {
  /// Adds Newton steps with an extended-precision residual, for as long as they help.
  bool refine = false;
  /// Receives a DeviceReport per matrix.
  Handle<cl_mem> device_reports{};
};

/// Waits, and returns the report with the largest error in the batch.
/// Throws SingularError; in place, it first puts each singular input back.
CLTILE_API Report invert(const Context& context, const View& a, const View& inverse,
                         const InvertOptions& options = {}, const WaitList& after = {});

/// As `invert`, but returns every matrix's report.
CLTILE_API std::vector<Report> invert_batch(const Context& context, const View& a,
                                            const View& inverse, const InvertOptions& options = {},
                                            const WaitList& after = {});

/// Never waits. A singular matrix shows as NaN, and in `options.device_reports`.
CLTILE_API Event enqueue_invert(const Context& context, const View& a, const View& inverse,
                                const InvertOptions& options = {}, const WaitList& after = {});

}  // namespace cltile
