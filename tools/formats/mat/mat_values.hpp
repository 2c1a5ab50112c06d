// From a numeric variable that libmatio has read to a matrix.
#pragma once

#include <matio.h>

#include "tools/formats/host_matrix.hpp"

namespace cltile::formats {

/// The matrix has the variable's shape, in column-major order. Throws ContentError.
void copy_mat_values(const matvar_t& variable, HostMatrix& matrix);

}  // namespace cltile::formats
