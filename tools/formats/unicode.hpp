// UTF-16 and UTF-32, which Excel's "Unicode text" and PowerShell's `>` write.
#pragma once

#include <string_view>

#include "tools/formats/input.hpp"

namespace cltile::formats {

/// The encoding that a file's byte-order mark names, or null if it is neither of these.
const char* wide_encoding(std::string_view start);

Source as_utf8(std::istream& stream, const char* encoding);

}  // namespace cltile::formats
