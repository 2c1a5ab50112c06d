// Reading Matrix Market files: array or coordinate, of every field and symmetry.
#pragma once

#include "tools/formats/destination.hpp"
#include "tools/formats/lines.hpp"

namespace cltile::formats {

void read_matrix_market(Lines& lines, Destination& destination);

}  // namespace cltile::formats
