// Finding where a table's data begins, and how it is laid out.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/formats/read.hpp"

namespace cltile::formats {

struct TableLine {
  std::string text;
  std::size_t number = 0;
};

struct TableStart {
  char delimiter = ',';
  /// How many of the leading lines are titles or headers. The others are data.
  std::size_t headers = 0;
  /// How many columns label the rows.
  std::size_t label_columns = 0;
  /// Nothing but the first row's text showed that, so a number among the labels casts doubt on it.
  bool needs_text_labels = false;
  /// The header that names the columns, if any. It may lack a cell above the labels.
  std::vector<std::string> names{};
};

/// Succeeds if the last of a table's leading lines is a row of numbers. A line before it is a
/// header only if it cannot be data; otherwise it counts as data, and reading it names its fault.
std::optional<TableStart> find_start(std::span<const TableLine> leading,
                                     const TableOptions& options);

/// For a table with no clean row: starts at the first line that holds any number.
std::optional<TableStart> find_faulty_start(std::span<const TableLine> leading,
                                            const TableOptions& options);

}  // namespace cltile::formats
