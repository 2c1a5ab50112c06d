#include "tools/formats/table/cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

/// Skips a quoted passage, in which a doubled quote stands for one.
void skip_quoted(std::string_view& rest) {
  while (rest.starts_with('"')) {
    rest.remove_prefix(std::min(rest.find('"', 1), rest.size() - 1) + 1);
  }
}

/// Skips a word, or the three that MATLAB makes of `1 + 2i`.
void skip_blank_delimited(std::string_view& rest) {
  if (!rest.empty() && !is_blank(rest.front())) take_word(rest);
  std::string_view ahead = rest;
  skip_blanks(ahead);
  if (ahead.size() > 1 && (ahead[0] == '+' || ahead[0] == '-') && is_blank(ahead[1])) {
    rest = ahead.substr(1);
    take_word(rest);
  }
}

Cell unquoted(std::string_view text) {
  text = trimmed(text);
  const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return {quoted ? trimmed(text.substr(1, text.size() - 2)) : text, quoted};
}

/// The text with the characters that `parse_number` expects.
std::string respelled(std::string_view text) {
  constexpr std::string_view minus = "\xe2\x88\x92";
  constexpr std::string_view no_break_space = "\xc2\xa0";
  std::string plain;
  while (!text.empty()) {
    if (take_prefix(text, minus)) {
      plain += '-';
    } else if (take_prefix(text, no_break_space)) {
      plain += ' ';
    } else {
      const bool is_decimal_comma = text.size() > 1 && text[0] == ',' && is_digit(text[1]);
      plain += is_decimal_comma ? '.' : text[0];
      text.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace

void split_cells(std::string_view line, char delimiter, std::vector<Cell>& cells) {
  cells.clear();
  while (!line.empty()) {
    while (line.starts_with(' ') || (delimiter != '\t' && line.starts_with('\t'))) {
      line.remove_prefix(1);
    }
    const std::string_view start = line;
    skip_quoted(line);
    if (delimiter == blanks) {
      skip_blank_delimited(line);
    } else {
      line.remove_prefix(std::min(line.find(delimiter), line.size()));
    }
    cells.push_back(unquoted(start.substr(0, start.size() - line.size())));
    if (!line.empty()) line.remove_prefix(1);
  }
  while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
}

std::vector<Cell> split_cells(std::string_view line, char delimiter) {
  std::vector<Cell> cells;
  split_cells(line, delimiter, cells);
  return cells;
}

std::string label_of(const Cell& cell) {
  std::string label;
  for (std::string_view rest = cell.text; !rest.empty(); rest.remove_prefix(1)) {
    if (cell.quoted && rest.starts_with("\"\"")) rest.remove_prefix(1);
    label += rest.front();
  }
  return label;
}

std::string_view without_comment(std::string_view line) {
  if (line.find('#') == line.npos) return line;
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') quoted = !quoted;
    if (!quoted && is_blank(line[at]) && line.substr(at + 1, 2) == "# ") return line.substr(0, at);
  }
  return line;
}

bool count_up(std::span<const Cell> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (parse_count(cells[i].text) != i) return false;
  }
  return true;
}

std::optional<ParsedNumber> parse_cell(std::string_view text) {
  if (std::optional<ParsedNumber> number = parse_number(text)) return number;
  return parse_number(trimmed(respelled(text)));
}

bool starts_with_error_value(std::string_view text) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

bool resembles_number(std::string_view text) {
  constexpr std::array<std::string_view, 7> missing{"na", "n/a", "<na>", "null", "none", "-", "?"};
  if (parse_cell(text) || starts_with_error_value(text)) return true;
  if (std::ranges::find(missing, lower_case(text)) != missing.end()) return true;
  const std::size_t first = text.find_first_not_of("+-.,([<>=$'\" ");
  if (first != text.npos && is_digit(text[first])) return true;
  // A letter typed for the digit that it looks like: l.5 for 1.5.
  return text.size() > 2 && text.find_first_of("lIOo") == 0 && text[1] == '.' && is_digit(text[2]);
}

}  // namespace cltile::formats
