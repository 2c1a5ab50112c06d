// Reading a table of text: CSV and its relatives, as people and programs really save them.
#pragma once

#include <string_view>

#include "tools/formats/destination.hpp"
#include "tools/formats/lines.hpp"

namespace cltile::formats {

/// Followed by a count, says that the rows are those of several matrices, one after another.
inline constexpr std::string_view batch_comment = "# cltile batch: ";

void read_table(Lines& lines, const ReadOptions& options, Destination& destination);

}  // namespace cltile::formats
