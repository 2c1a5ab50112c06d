// Text from a driver or a file, made fit for a terminal and for XML.
#pragma once

#include <string>
#include <string_view>

namespace cltile::benchmark {

/// Valid UTF-8, with a space for each control character.
std::string printable(std::string_view text);

}  // namespace cltile::benchmark
