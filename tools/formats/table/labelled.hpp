// Writing a table's labels, as text that a spreadsheet will not evaluate.
#pragma once

#include "tools/formats/format.hpp"
#include "tools/formats/labels.hpp"

namespace cltile::formats {

/// Writes the header, and returns a sink that puts its label before each line that it is given.
Sink with_labels(const Labels& labels, char delimiter, const Sink& sink);

}  // namespace cltile::formats
