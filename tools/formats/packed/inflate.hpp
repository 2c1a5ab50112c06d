// Deflated data. zlib unpacks it, because libarchive does not check gzip's checksum.
#pragma once

#include <string_view>

#include "tools/formats/input.hpp"

namespace cltile::formats {

constexpr bool looks_like_gzip(std::string_view start) { return start.starts_with("\x1f\x8b"); }

/// The contents of gzip or zlib streams, one after another. Damage may show only at the end.
Source inflated(Source packed);

}  // namespace cltile::formats
