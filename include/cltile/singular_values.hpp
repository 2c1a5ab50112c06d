// The singular values of any real or complex matrix, largest first.
//
// Each is right to a small multiple of the unit roundoff times the largest. `values` is a vector of
// min(rows, cols) elements of A's real type, or a batch of them. For a matrix that holds a NaN or
// an infinity they are all NaN. One that is too large for the type is infinite. In both cases the
// rest of the batch is still computed.
#pragma once

#include <cltile/context.hpp>
#include <cltile/view.hpp>
#include <vector>

namespace cltile {

/// Waits. Throws NotFiniteError in those two cases.
CLTILE_API void singular_values(const Context& context, const View& a, const View& values,
                                const WaitList& after = {});

/// As that, but returns them: a batch's one matrix after another.
CLTILE_API std::vector<double> singular_values(const Context& context, const View& a);

/// Never waits.
CLTILE_API Event enqueue_singular_values(const Context& context, const View& a, const View& values,
                                         const WaitList& after = {});

}  // namespace cltile
