// Reading Octave's text format, which its `save` writes by default.
#pragma once

#include <string_view>

#include "tools/formats/destination.hpp"
#include "tools/formats/lines.hpp"

namespace cltile::formats {

/// Whether the comments at the top of the text declare one of Octave's variables.
bool looks_like_octave(std::string_view text);

/// Reads the variable `wanted`, or `wanted.field` of a struct, or with no name the only matrix.
void read_octave(Lines& lines, std::string_view wanted, Destination& destination);

}  // namespace cltile::formats
