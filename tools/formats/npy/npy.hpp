// NumPy's .npy format, versions 1 to 3. A 1-D array is a column, and a 3-D array is a batch.
#pragma once

#include <istream>

#include "tools/formats/destination.hpp"
#include "tools/formats/format.hpp"

namespace cltile::formats {

bool looks_like_npy(std::string_view start);

void read_npy(std::istream& stream, Destination& destination);

void write_npy(const HostMatrix& matrix, const Sink& sink);

}  // namespace cltile::formats
