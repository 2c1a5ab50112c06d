// MATLAB's .mat files. The third index of a 3-D array counts the matrices of a batch.
#pragma once

#include <string>
#include <string_view>

#include "tools/formats/destination.hpp"
#include "tools/formats/format.hpp"
#include "tools/formats/mat/mat_records.hpp"

namespace cltile::formats {

/// Reads the variable `wanted`, or `wanted.field` of a struct, or with no name the only matrix.
/// `path` is a regular file.
void read_mat(const std::string& path, MatVersion version, std::string_view wanted,
              ExpansionLimit& limit, Destination& destination);

/// Writes version 5, with one variable.
void write_mat(const HostMatrix& matrix, std::string_view name, const Sink& sink);

}  // namespace cltile::formats
