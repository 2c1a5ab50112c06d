// Gauss–Jordan inversion with partial pivoting.
//
// `inverse` is either `a` itself or does not overlap it. A matrix fails when it is singular or not
// finite, or when its inverse is out of range or would have no correct digit. Its output is then
// NaN, and the rest of its batch is still inverted.
#pragma once

#include <cltile/c/invert.h>
#include <cltile/context.hpp>
#include <cltile/error.hpp>
#include <cltile/view.hpp>

#include <optional>
#include <vector>

namespace cltile {

using DeviceReport = cltile_device_report;

struct InvertOptions {
  /// Adds Newton steps with an extended-precision residual, for as long as they help.
  bool refine = false;
  /// Receives a DeviceReport per matrix.
  Handle<cl_mem> device_reports{};
  /// A is symmetric or Hermitian, to within rounding, and positive definite. Cholesky's method then
  /// takes half the work, and the inverse is exactly symmetric. Any other matrix fails.
  bool positive_definite = false;
  /// Vectors with an element per matrix. They receive log|det A|, in A's real type, and
  /// det A / |det A|, in A's type. A matrix that fails gives NaN.
  std::optional<View> log_abs_det{}, det_sign{};
};

/// Waits, and returns the report with the largest error in the batch.
/// Throws SingularError for a failure; in place, it first puts each failed input back.
CLTILE_API Report invert(const Context& context, const View& a, const View& inverse,
                         const InvertOptions& options = {}, const WaitList& after = {});

/// As `invert`, but returns every matrix's report.
CLTILE_API std::vector<Report> invert_batch(const Context& context, const View& a,
                                            const View& inverse, const InvertOptions& options = {},
                                            const WaitList& after = {});

/// Never waits. A failure shows as NaN, and in `options.device_reports`.
CLTILE_API Event enqueue_invert(const Context& context, const View& a, const View& inverse,
                                const InvertOptions& options = {}, const WaitList& after = {});

}  // namespace cltile
