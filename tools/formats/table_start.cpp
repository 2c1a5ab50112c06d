#include "tools/formats/table_start.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "tools/formats/cells.hpp"

namespace cltile::formats {
namespace {

bool holds_number(const Cell& cell) { return parse_cell(cell.text).has_value(); }
bool holds_nothing(const Cell& cell) { return cell.text.empty(); }
bool could_hold_number(const Cell& cell) { return resembles_number(cell.text); }
bool holds_name(const Cell& cell) { return !holds_nothing(cell) && !could_hold_number(cell); }

bool count_up(std::span<const Cell> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (parse_count(cells[i].text) != i) return false;
  }
  return true;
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

  bool row_is_numbers(bool has_index) const {
    const std::size_t first = has_index ? 1 : 0;
    return row_.size() > first && std::all_of(row_.begin() + first, row_.end(), holds_number);
  }

  /// Whether the line names the row's columns but the first, as pandas and R do.
  bool announces_index(const TableLine& line) const {
    const std::vector<Cell> cells = split_cells(line.text, delimiter_);
    if (cells.empty()) return false;
    // R's write.table has no cell above the row names, and quotes all text and no number.
    if (cells.size() + 1 == row_.size()) {
      return row_.front().quoted && !row_.back().quoted &&
             std::ranges::all_of(cells, &Cell::quoted);
    }
    const auto labels = std::span(cells).subspan(1);
    if (cells.size() < row_.size() || !holds_nothing(cells.front()) ||
        std::ranges::any_of(labels, holds_nothing)) {
      return false;
    }
    // Labels that are numbers could be a row whose first cell is missing.
    return line.number <= options_.header_lines || std::ranges::none_of(labels, holds_number) ||
           count_up(labels) || (std::ranges::all_of(cells, &Cell::quoted) && !row_.back().quoted);
  }

  bool is_header(const TableLine& line) const {
    if (line.number <= options_.header_lines || announces_index(line)) return true;
    const std::vector<Cell> cells = split_cells(line.text, delimiter_);
    const std::size_t numbers = std::ranges::count_if(cells, holds_number);
    if (cells.empty() || (numbers == 0 && std::ranges::any_of(cells, holds_name))) return true;
    if (cells.size() == row_.size() || !has_word(line.text)) return false;
    // What is left is a title with digits in it, such as "Run 7", or a badly damaged row.
    if (delimiter_ != blanks) return numbers == 0 && cells.size() == 1;
    return !holds_number(cells.front()) || 2 * numbers <= cells.size();
  }

 private:
  std::vector<Cell> row_;
  char delimiter_;
  const TableOptions& options_;
};

TableStart judge_lines(std::span<const TableLine> above, const HeaderJudge& judge, char delimiter) {
  TableStart start{delimiter};
  for (; start.headers < above.size() && judge.is_header(above[start.headers]); ++start.headers) {
    start.has_index |= judge.announces_index(above[start.headers]);
  }
  return start;
}

}  // namespace

std::optional<TableStart> find_start(std::span<const TableLine> leading,
                                     const TableOptions& options) {
  const TableLine& row = leading.back();
  if (row.number <= options.header_lines) return std::nullopt;
  for (const char delimiter : possible_delimiters(row.text, options)) {
    const HeaderJudge judge(row.text, delimiter, options);
    if (!judge.row_is_numbers(false) && !judge.row_is_numbers(true)) continue;
    const TableStart start = judge_lines(leading.first(leading.size() - 1), judge, delimiter);
    if (judge.row_is_numbers(start.has_index)) return start;
  }
  return std::nullopt;
}

std::optional<TableStart> find_faulty_start(std::span<const TableLine> leading,
                                            const TableOptions& options) {
  for (std::size_t at = 0; at < leading.size(); ++at) {
    const TableLine& row = leading[at];
    if (row.number <= options.header_lines) continue;
    for (const char delimiter : possible_delimiters(row.text, options)) {
      if (std::ranges::any_of(split_cells(row.text, delimiter), could_hold_number)) {
        return judge_lines(leading.first(at), HeaderJudge(row.text, delimiter, options), delimiter);
      }
    }
  }
  return std::nullopt;
}

bool counts_columns(std::string_view line, char delimiter) {
  const std::vector<Cell> cells = split_cells(line, delimiter);
  return cells.size() > 1 && count_up(cells);
}

}  // namespace cltile::formats
