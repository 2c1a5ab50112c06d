// Finding where a table's data begins, and how it is laid out.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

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
  /// The first column labels the rows.
  bool has_index = false;
};

/// Succeeds if the last of a table's leading lines is a row of numbers. A line before it is a
/// header only if it cannot be data; otherwise it counts as data, and reading it names its fault.
std::optional<TableStart> find_start(std::span<const TableLine> leading,
                                     const TableOptions& options);

/// For a table with no clean row: starts at the first line that holds any number.
std::optional<TableStart> find_faulty_start(std::span<const TableLine> leading,
                                            const TableOptions& options);

/// Whether the line is 0, 1, 2 and so on, which is how pandas labels columns that have no names.
bool counts_columns(std::string_view line, char delimiter);

}  // namespace cltile::formats
