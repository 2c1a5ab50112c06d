#include "tools/formats/table/labelled.hpp"

#include <algorithm>
#include <cctype>

#include "tools/formats/table/cells.hpp"

namespace cltile::formats {
namespace {

/// Whether any reader takes the label for a name, even without quotes.
bool is_plain_label(const std::string& label) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c > 127 || c == '_' || c == '.' || c == ' ';
  };
  return !label.empty() && std::ranges::all_of(label, is_plain) && !resembles_number(label);
}

/// Quotes do not stop a formula, but an apostrophe before it does. A spreadsheet that expects
/// another delimiter starts a cell inside the label, so that place gets one too.
std::string quoted_label(std::string_view label, char delimiter) {
  std::string cell = "\"";
  bool could_start_cell = true;
  for (const char c : label) {
    if (could_start_cell && (c == '=' || c == '+' || c == '-' || c == '@')) cell += '\'';
    cell.append(c == '"' ? 2 : 1, c == '\r' ? ' ' : c);
    const bool could_delimit = c != delimiter && (c == ',' || c == ';' || c == '\t');
    could_start_cell =
        could_delimit || (could_start_cell && (c == '"' || static_cast<unsigned char>(c) <= ' '));
  }
  return cell + '"';
}

}  // namespace

Sink with_labels(const Labels& labels, char delimiter, const Sink& sink) {
  // Labels that could be numbers are read back as labels if all are quoted, under an empty corner.
  const bool are_plain = std::ranges::all_of(labels.rows, is_plain_label) &&
                         std::ranges::all_of(labels.cols, is_plain_label);
  const auto cell = [=](const std::string& label) {
    return are_plain ? label : quoted_label(label, delimiter);
  };
  std::string header = cell(are_plain && is_plain_label(labels.corner) ? labels.corner : "");
  for (const std::string& label : labels.cols) header += delimiter + cell(label);
  sink(header + '\n');

  return [&labels, &sink, cell, delimiter, row = std::size_t{0},
          is_new_line = true](std::string_view text) mutable {
    while (!text.empty()) {
      if (is_new_line) sink(cell(labels.rows.at(row++)) + delimiter);
      const std::string_view piece = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
      sink(piece);
      is_new_line = piece.ends_with('\n');
      text.remove_prefix(piece.size());
    }
  };
}

}  // namespace cltile::formats
