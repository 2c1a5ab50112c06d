// Writing a matrix file, with every digit.
#pragma once

#include <string>

#include "tools/formats/error.hpp"
#include "tools/formats/format.hpp"
#include "tools/formats/host_matrix.hpp"

namespace cltile::formats {

/// The format that a path's extension chooses. Throws FileError if there is none.
Format output_format(const std::string& path);

/// Writes a file atomically, or text to standard output for "-". Throws FileError.
void write_file(const std::string& path, const HostMatrix& matrix);

/// Throws ContentError if the format cannot hold a matrix of this shape.
void write_matrix(const HostMatrix& matrix, Format format, const Sink& sink);

}  // namespace cltile::formats
