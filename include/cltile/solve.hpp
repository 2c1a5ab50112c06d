// Solves A·X = B by elimination with partial pivoting and back substitution.
//
// `x` overlaps neither input. Singular matrices are treated as by `invert`: their X is NaN, and
// the rest of the batch is still solved. A report's `error` estimates the relative error of X's
// worst column. Its `rcond` is estimated too, and can be low by a factor of about √n.
#pragma once

#include <cltile/context.hpp>
#include <cltile/error.hpp>
#include <cltile/view.hpp>
#include <vector>

namespace cltile {

/// Waits, and returns the report with the largest error in the batch. Throws SingularError.
CLTILE_API Report solve(const Context& context, const View& a, const View& b, const View& x,
                        const WaitList& after = {});

/// As `solve`, but returns every matrix's report.
CLTILE_API std::vector<Report> solve_batch(const Context& context, const View& a, const View& b,
                                           const View& x, const WaitList& after = {});

}  // namespace cltile
