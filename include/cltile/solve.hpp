// Solves A·X = B by elimination with partial pivoting.
//
// `x` overlaps neither input. A system fails as a matrix does in `invert`, or when B is not finite.
// Its X is then NaN, and the rest of the batch is still solved. A report's `error` is that of X's
// worst column, from its own residual.
#pragma once

#include <cltile/context.hpp>
#include <cltile/error.hpp>
#include <cltile/view.hpp>
#include <optional>
#include <vector>

namespace cltile {

/// For `solve` and `factor`. Each field is as in InvertOptions.
struct SolveOptions {
  Handle<cl_mem> device_reports{};
  /// A solve from factors ignores this, and follows the call that made them.
  bool positive_definite = false;
  std::optional<View> log_abs_det{}, det_sign{};
};

/// Waits, and returns the report with the largest error in the batch. Throws SingularError for a
/// failure, or NotFiniteError if only B is to blame.
CLTILE_API Report solve(const Context& context, const View& a, const View& b, const View& x,
                        const WaitList& after = {});

/// As `solve`, but returns every matrix's report.
CLTILE_API std::vector<Report> solve_batch(const Context& context, const View& a, const View& b,
                                           const View& x, const WaitList& after = {});

/// Never waits. A failure shows as NaN, and in `options.device_reports`.
CLTILE_API Event enqueue_solve(const Context& context, const View& a, const View& b, const View& x,
                               const SolveOptions& options = {}, const WaitList& after = {});

namespace detail {
CLTILE_API Report solve(const Context& context, const View& a, const View& b, const View& x,
                        const SolveOptions& options, const WaitList& after);
CLTILE_API std::vector<Report> solve_batch(const Context& context, const View& a, const View& b,
                                           const View& x, const SolveOptions& options,
                                           const WaitList& after);
}  // namespace detail

/// The same two with options. They are templates so that a fifth argument of `{}` is a wait list.
template <class = void>
Report solve(const Context& context, const View& a, const View& b, const View& x,
             const SolveOptions& options, const WaitList& after = {}) {
  return detail::solve(context, a, b, x, options, after);
}
template <class = void>
std::vector<Report> solve_batch(const Context& context, const View& a, const View& b, const View& x,
                                const SolveOptions& options, const WaitList& after = {}) {
  return detail::solve_batch(context, a, b, x, options, after);
}

}  // namespace cltile
