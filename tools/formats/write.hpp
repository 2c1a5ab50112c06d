// Writing a matrix file, with every digit.
#pragma once

#include <string>

#include "tools/formats/error.hpp"
#include "tools/formats/format.hpp"
#include "tools/formats/host_matrix.hpp"
#include "tools/formats/labels.hpp"

namespace cltile::formats {

/// The format that a path's extension chooses. Throws FileError if there is none.
Format output_format(const std::string& path);

/// Writes a file atomically, or text to standard output for "-". Throws FileError.
/// Labels, which are none or one for each row and column, go only into .csv and .tsv files.
void write_file(const std::string& path, const HostMatrix& matrix, const Labels& labels = {});

/// Throws ContentError if the format cannot hold a matrix of this shape.
void write_matrix(const HostMatrix& matrix, Format format, const Sink& sink);

}  // namespace cltile::formats
