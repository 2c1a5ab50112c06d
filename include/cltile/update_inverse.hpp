// Keeping an inverse up to date, by the Sherman–Morrison formula.
#pragma once

#include <cltile/c/update_inverse.h>
#include <cltile/context.hpp>
#include <cltile/invert.hpp>
#include <cltile/view.hpp>

namespace cltile {

struct UpdateInverseOptions {
  /// Receives a DeviceReport per matrix.
  Handle<cl_mem> device_reports{};
};

/// Turns A⁻¹ into (beta·A + alpha·x·yᵀ)⁻¹ in place, in O(n²). Pass `y.conjugated()` for yᴴ.
/// Never waits. A result that is singular or not finite shows as NaN, and in the reports.
CLTILE_API Event update_inverse(const Context& context, Scalar alpha, const View& x, const View& y,
                                Scalar beta, const View& inverse,
                                const UpdateInverseOptions& options = {},
                                const WaitList& after = {});

}  // namespace cltile
