#include "tools/formats/table/table_start.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "tools/formats/table/cells.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

bool holds_number(const Cell& cell) { return parse_cell(cell.text).has_value(); }
bool holds_nothing(const Cell& cell) { return cell.text.empty(); }
bool could_hold_number(const Cell& cell) { return resembles_number(cell.text); }
bool holds_name(const Cell& cell) { return !holds_nothing(cell) && !could_hold_number(cell); }

/// Such as 2024-01-31, perhaps with a time after it.
bool holds_date(const Cell& cell) {
  const auto fits = [](char c, char form) { return form == '0' ? is_digit(c) : c == form; };
  return std::ranges::equal(cell.text.substr(0, 10), std::string_view("0000-00-00"), fits);
}

bool has_word(std::string_view text) {
  const auto are_letters = [](unsigned char a, unsigned char b) {
    return (std::isalpha(a) != 0 || a > 127) && (std::isalpha(b) != 0 || b > 127);
  };
  return std::ranges::adjacent_find(text, are_letters) != text.end();
}

/// The delimiters that the line could have, the most telling first.
std::string possible_delimiters(std::string_view line, const TableOptions& options) {
  std::string delimiters;
  if (line.find(';') != line.npos) delimiters += ';';
  if (split_cells(line, '\t').size() > 1) delimiters += '\t';
  if (options.decimal_mark != ',') delimiters += ',';
  // Between tabs alone, an empty cell must not vanish into a run of blanks.
  const auto has_space = [](const Cell& cell) { return cell.text.find(' ') != cell.text.npos; };
  if (delimiters.empty() || std::ranges::any_of(split_cells(line, '\t'), has_space)) {
    delimiters += blanks;
  }
  return delimiters;
}

/// Judges the lines that stand above a row of data.
class HeaderJudge {
 public:
  HeaderJudge(std::string_view row, char delimiter, const TableOptions& options)
      : row_(split_cells(row, delimiter)), delimiter_(delimiter), options_(options) {}

  bool row_is_numbers(std::size_t label_columns) const {
    return row_.size() > label_columns &&
           std::all_of(row_.begin() + label_columns, row_.end(), holds_number);
  }

  bool row_ends_in_number() const { return !row_.empty() && holds_number(row_.back()); }

  bool row_has_no_label() const { return holds_nothing(row_.front()); }

  TableStart judge(std::span<const TableLine> above) const {
    TableStart start{delimiter_};
    for (; start.headers < above.size() && is_header(above[start.headers]); ++start.headers) {
      const TableLine& line = above[start.headers];
      const std::vector<Cell> cells = split_cells(line.text, delimiter_);
      const std::size_t announced = announced_labels(line);
      const bool is_full = cells.size() == row_.size();
      // Several empty cells above a full header only indent a title.
      if (announced > 0 || (is_full && start.label_columns > 1)) start.label_columns = announced;
      const bool could_name = is_full || (cells.size() + 1 == row_.size() && cells.size() > 1);
      if (announced == 0 && (!could_name || start.names.size() == row_.size())) continue;
      start.names.clear();
      for (const Cell& cell : cells) start.names.push_back(label_of(cell));
      start.names.resize(std::min(cells.size(), row_.size()));
    }
    if (options_.label_columns) {
      start.label_columns = *options_.label_columns;
    } else if (start.label_columns == 0 && starts_with_text_label(start.names)) {
      start.label_columns = 1;
      start.needs_text_labels = true;
    }
    return start;
  }

 private:
  bool is_declared_header(const TableLine& line) const {
    return line.number <= options_.header_lines.value_or(0);
  }

  /// For how many columns of labels the line leaves room, as pandas and R do.
  std::size_t announced_labels(const TableLine& line) const {
    const std::vector<Cell> cells = split_cells(line.text, delimiter_);
    if (cells.empty()) return 0;
    const bool quotes_text_only = std::ranges::all_of(cells, &Cell::quoted) && !row_.back().quoted;
    // R's write.table has no cell above the row names, and quotes all text and no number.
    if (cells.size() + 1 == row_.size()) return quotes_text_only && row_.front().quoted ? 1 : 0;

    const std::span<const Cell> names(std::ranges::find_if_not(cells, holds_nothing), cells.end());
    const std::size_t room = cells.size() - names.size();
    if (cells.size() < row_.size() || (room > 1 && (names.size() < 2 || room >= row_.size())) ||
        std::ranges::any_of(names, holds_nothing)) {
      return 0;
    }
    // Names that are numbers could be a row whose first cell is missing.
    const bool are_names = is_declared_header(line) || options_.label_columns == room ||
                           std::ranges::none_of(names, holds_number) || count_up(names) ||
                           quotes_text_only;
    return are_names ? room : 0;
  }

  /// Whether the row starts with a label, under a header that left no room for one.
  bool starts_with_text_label(const std::vector<std::string>& names) const {
    if (names.size() < 2 || holds_number(row_.front())) return false;
    if (label_of(row_.front()) == names[names.size() + 1 - row_.size()]) return true;
    // Between blanks, "Run 7" under a title of two words is one more title.
    return holds_date(row_.front()) ||
           (holds_name(row_.front()) && (delimiter_ != blanks || row_.size() > 2));
  }

  bool is_header(const TableLine& line) const {
    if (is_declared_header(line) || announced_labels(line) > 0) return true;
    const std::vector<Cell> cells = split_cells(line.text, delimiter_);
    const std::size_t numbers = std::ranges::count_if(cells, holds_number);
    if (cells.empty() || (numbers == 0 && std::ranges::any_of(cells, holds_name))) return true;
    if (cells.size() == row_.size() || !has_word(line.text)) return false;
    // What is left is a title with digits in it, such as "Run 7", or a badly damaged row.
    if (delimiter_ != blanks) return numbers == 0 && cells.size() == 1;
    return !holds_number(cells.front()) || 2 * numbers <= cells.size();
  }

  std::vector<Cell> row_;
  char delimiter_;
  const TableOptions& options_;
};

}  // namespace

std::optional<TableStart> find_start(std::span<const TableLine> leading,
                                     const TableOptions& options) {
  const TableLine& row = leading.back();
  if (row.number <= options.header_lines.value_or(0)) return std::nullopt;
  for (const char delimiter : possible_delimiters(row.text, options)) {
    const HeaderJudge judge(row.text, delimiter, options);
    if (!judge.row_ends_in_number()) continue;
    const TableStart start = judge.judge(leading.first(leading.size() - 1));
    if (start.names.empty() && judge.row_has_no_label()) continue;  // it is the header
    if (judge.row_is_numbers(start.label_columns)) return start;
  }
  return std::nullopt;
}

std::optional<TableStart> find_faulty_start(std::span<const TableLine> leading,
                                            const TableOptions& options) {
  for (std::size_t at = 0; at < leading.size(); ++at) {
    const TableLine& row = leading[at];
    if (row.number <= options.header_lines.value_or(0)) continue;
    for (const char delimiter : possible_delimiters(row.text, options)) {
      if (std::ranges::any_of(split_cells(row.text, delimiter), could_hold_number)) {
        return HeaderJudge(row.text, delimiter, options).judge(leading.first(at));
      }
    }
  }
  return std::nullopt;
}

}  // namespace cltile::formats
