#include "tools/formats/table.hpp"

#include <algorithm>
#include <vector>

#include "tools/formats/cells.hpp"
#include "tools/formats/decimal_mark.hpp"
#include "tools/formats/market_header.hpp"
#include "tools/formats/table_start.hpp"
#include "tools/formats/text.hpp"
#include "tools/formats/values.hpp"

namespace cltile::formats {
namespace {

constexpr std::size_t most_header_lines = 100;

/// The lines of a table that are neither blank nor comments.
class ContentLines {
 public:
  explicit ContentLines(Lines& lines) : lines_(lines) {}

  std::optional<std::string_view> next() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      const std::string_view content = trimmed(*line);
      if (is_comment(content)) {
        read_comment(content);
      } else if (!content.empty()) {
        return line->substr(0, std::min(line->find(" # "), line->find("\t# ")));
      }
    }
    return std::nullopt;
  }

  /// The size of the batch, if a comment gave one.
  std::optional<std::size_t> batch() const { return batch_; }

 private:
  static bool is_comment(std::string_view text) {
    return (text.starts_with('#') && !starts_with_error_value(text)) || text.starts_with('%') ||
           text.starts_with("//");
  }

  void read_comment(std::string_view text) {
    if (starts_with_banner(text)) {
      throw ContentError(lines_.number(), "a Matrix Market banner must be the file's first line");
    }
    if (!take_prefix(text, batch_comment)) return;
    if (batch_) throw ContentError(lines_.number(), "a second batch starts here");
    batch_ = parse_count(text);
  }

  Lines& lines_;
  std::optional<std::size_t> batch_;
};

/// Collects the rows of data, since a table does not say how many there are.
class Rows {
 public:
  Rows(const TableStart& start, const TableOptions& options, Destination& destination)
      : start_(start), mark_(start.delimiter, options.decimal_mark), destination_(destination) {}

  void add(std::string_view text, std::size_t line) {
    split_cells(text, start_.delimiter, cells_);
    if (cells_.empty()) {
      if (empty_line_ == 0) empty_line_ = line;
      return;
    }
    if (empty_line_ != 0) throw ContentError(empty_line_, "every cell of this row is empty");
    if (shape_.rows++ == 0) {
      first_line_ = line;
      width_ = cells_.size();
    }
    const std::size_t first = start_.has_index ? 1 : 0;
    if (cells_.size() == first)
      cells_.emplace_back();  // a label alone is followed by an empty cell
    for (std::size_t at = first; at < cells_.size(); ++at) add_cell(cells_[at], line, at + 1);
    if (cells_.size() != width_) {
      throw ContentError(line,
                         "the row is ragged or ends in an empty cell: it has {} {}, but line "
                         "{} has {}",
                         cells_.size(), cells_.size() == 1 ? "cell" : "cells", first_line_, width_);
    }
    shape_.cols = width_ - first;
    destination_.checked(shape_, line);
  }

  void finish(std::optional<std::size_t> batch, std::size_t last_line) {
    mark_.check_settled();
    if (mark_.assumed_comma()) destination_.note("read the commas as decimal marks");
    if (batch) {
      if (*batch == 0 || shape_.rows % *batch != 0) {
        throw ContentError(last_line, "{} rows do not make the declared batch of {} matrices",
                           shape_.rows, *batch);
      }
      shape_.rows /= *batch;
      shape_.batch = *batch;
      shape_.is_batch = true;
    }
    HostMatrix& matrix = destination_.create(shape_, last_line);
    for (std::size_t index = 0; index < real_.size(); ++index) {
      matrix.set(index, {real_[index], is_complex(shape_.type) ? imaginary_[index] : 0});
    }
  }

 private:
  void add_cell(const Cell& cell, std::size_t line, std::size_t column) {
    const std::optional<ParsedNumber> number = parse_cell(cell.text);
    if (!number) {
      throw ContentError(
          line, "column {}: {}{}", column,
          cell.text.empty() ? "the cell is empty" : why_not_a_number(cell.text),
          shape_.rows == 1
              ? fmt::format(" (if this line is a header, pass --header-lines {})", line)
              : "");
    }
    mark_.observe(cell, line, column);
    if (number->is_complex && !is_complex(shape_.type)) {
      shape_.type = Type::complex128;
      while (imaginary_.size() < real_.size()) imaginary_.push_back(0);
    }
    real_.push_back(number->value.real());
    if (is_complex(shape_.type)) imaginary_.push_back(number->value.imag());
  }

  TableStart start_;
  DecimalMark mark_;
  Destination& destination_;
  Shape shape_;
  std::vector<Cell> cells_;
  Values real_;
  Values imaginary_;
  std::size_t width_ = 0;
  std::size_t first_line_ = 0;
  std::size_t empty_line_ = 0;
};

void note_start(const TableStart& start, std::span<const TableLine> leading,
                const Destination& destination) {
  for (const TableLine& header : leading.first(start.headers)) {
    destination.note(
        fmt::format("skipped line {} as a header: {}", header.number, excerpt(header.text)));
  }
  if (start.has_index) destination.note("skipped the first column, which labels the rows");
  const TableLine& first = leading[start.headers];
  if (start.headers > 0 && trimmed(first.text).ends_with(start.delimiter) &&
      split_cells(leading[start.headers - 1].text, start.delimiter).size() >
          split_cells(first.text, start.delimiter).size()) {
    destination.note("the header names a last column that is empty, and was left out");
  }
  if (start.headers == 0 && start.delimiter != blanks &&
      counts_columns(first.text, start.delimiter)) {
    destination.note(fmt::format(
        "read line {0} as data; if it numbers the columns, pass --header-lines {0}", first.number));
  }
}

}  // namespace

void read_table(Lines& lines, const TableOptions& options, Destination& destination) {
  ContentLines content(lines);
  std::vector<TableLine> leading;
  std::optional<TableStart> start;
  while (!start && leading.size() <= most_header_lines + options.header_lines) {
    const std::optional<std::string_view> line = content.next();
    if (!line) break;
    leading.push_back({std::string(*line), lines.number()});
    start = find_start(leading, options);
  }
  if (!start) start = find_faulty_start(leading, options);
  if (!start && leading.empty())
    throw ContentError(1, "the file is empty but for blanks and comments");
  if (!start) {
    throw ContentError(leading.back().number, "no row of numbers up to here: the line is {}",
                       excerpt(leading.back().text));
  }

  Rows rows(*start, options, destination);
  for (const TableLine& line : std::span(leading).subspan(start->headers)) {
    rows.add(line.text, line.number);
  }
  note_start(*start, leading, destination);
  while (const std::optional<std::string_view> line = content.next()) {
    rows.add(*line, lines.number());
  }
  rows.finish(content.batch(), lines.number());
}

}  // namespace cltile::formats
