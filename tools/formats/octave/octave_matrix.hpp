// One numeric variable of Octave's text format.
#pragma once

#include <optional>
#include <string_view>

#include "tools/formats/destination.hpp"
#include "tools/formats/octave/octave_lines.hpp"

namespace cltile::formats {

struct OctaveType {
  enum class Storage { scalar, dense, sparse, diagonal, permutation, range };

  Storage storage;
  Type element;  ///< integers and booleans count as double
};

/// What follows `# type:`, if that names numbers.
std::optional<OctaveType> numeric_octave_type(std::string_view name);

/// Reads from the line after the type to the end of the variable.
void read_octave_matrix(OctaveLines& lines, OctaveType type, Destination& destination);

}  // namespace cltile::formats
