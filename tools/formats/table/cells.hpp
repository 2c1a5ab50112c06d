// The cells of one line of a table.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/formats/number.hpp"

namespace cltile::formats {

/// The delimiter that stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

struct Cell {
  std::string_view text;  ///< without padding or quotes
  bool quoted = false;
};

/// Replaces `cells` by those of the line, leaving out empty ones at its end.
void split_cells(std::string_view line, char delimiter, std::vector<Cell>& cells);
std::vector<Cell> split_cells(std::string_view line, char delimiter);

/// The cell as a label: between quotes, a doubled quote stands for one.
std::string label_of(const Cell& cell);

/// The line up to a `#` that stands between blanks and outside quotes.
std::string_view without_comment(std::string_view line);

/// Whether the cells are 0, 1, 2 and so on, which is how pandas labels what has no name.
bool count_up(std::span<const Cell> cells);

/// As `parse_number`, but also with a decimal comma or a typographic minus.
std::optional<ParsedNumber> parse_cell(std::string_view text);

/// Whether this could be a number that was mistyped, or a mark for a missing one.
bool resembles_number(std::string_view text);

/// Whether this is a spreadsheet's error value, such as #N/A, or starts with one.
bool starts_with_error_value(std::string_view text);

}  // namespace cltile::formats
