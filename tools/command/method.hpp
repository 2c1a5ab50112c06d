// Choosing between Cholesky's method and the general one, for a matrix from a file.
#pragma once

#include <cltile/matrix.hpp>
#include <functional>

namespace cltile::command {

/// Calls `compute` with `positive_definite` set if every matrix of `a` could be so. If one could
/// not, or that call fails, calls it without. Gives the name of the method that succeeded.
const char* by_best_method(const AnyMatrix& a,
                           const std::function<void(bool positive_definite)>& compute);

}  // namespace cltile::command
