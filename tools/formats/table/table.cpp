#include "tools/formats/table/table.hpp"

#include <algorithm>
#include <vector>

#include "tools/formats/market/market_header.hpp"
#include "tools/formats/octave/octave_matrix.hpp"
#include "tools/formats/table/cells.hpp"
#include "tools/formats/table/decimal_mark.hpp"
#include "tools/formats/table/doubts.hpp"
#include "tools/formats/table/table_start.hpp"
#include "tools/formats/table/values.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

constexpr std::size_t most_header_lines = 100;

/// The lines of a table that are neither blank nor comments.
class ContentLines {
 public:
  explicit ContentLines(Lines& lines) : lines_(lines) {}

  std::optional<std::string_view> next() {
    comments_.clear();
    while (const std::optional<std::string_view> line = lines_.next()) {
      const std::string_view content = trimmed(*line);
      if (is_comment(content)) {
        read_comment(content);
        if (comments_.size() < most_header_lines)
          comments_.push_back({std::string(content), lines_.number()});
      } else if (!content.empty()) {
        return without_comment(*line);
      }
    }
    return std::nullopt;
  }

  /// The first of the comments that `next` passed in its last call.
  const std::vector<TableLine>& comments() const { return comments_; }
  /// The size of the batch, if a comment gave one.
  std::optional<std::size_t> batch() const { return batch_; }

 private:
  static bool is_comment(std::string_view text) {
    return (text.starts_with('#') && !starts_with_error_value(text)) || text.starts_with('%') ||
           text.starts_with("//") || text.starts_with("```");
  }

  void read_comment(std::string_view text) {
    if (starts_with_banner(text)) {
      throw ContentError(lines_.number(), "a Matrix Market banner must be the file's first line");
    }
    const std::string_view type = octave_value(text, "type").value_or("");
    if (numeric_octave_type(type) && (follows_name_ || type != "matrix")) {
      throw ContentError(
          lines_.number(),
          "Octave's {} is read only from a file that starts with \"# name:\" and \"# type:\"",
          excerpt(type));
    }
    follows_name_ = octave_value(text, "name").has_value();
    if (!take_prefix(text, batch_comment)) return;
    if (batch_) throw ContentError(lines_.number(), "a second batch starts here");
    batch_ = parse_count(text);
  }

  Lines& lines_;
  std::vector<TableLine> comments_;
  bool follows_name_ = false;
  std::optional<std::size_t> batch_;
};

/// Collects the rows of data, since a table does not say how many there are.
class Rows {
 public:
  Rows(const TableStart& start, const ReadOptions& options, Destination& destination)
      : start_(start),
        options_(options),
        mark_(start.delimiter, options.table.decimal_mark),
        doubts_(start, options.table),
        destination_(destination) {}

  void add(std::string_view text, std::size_t line) {
    split_cells(text, start_.delimiter, cells_);
    if (cells_.empty()) {
      if (empty_line_ == 0) empty_line_ = line;
      return;
    }
    if (empty_line_ != 0) throw ContentError(empty_line_, "every cell of this row is empty");
    if (shape_.rows++ == 0) {
      first_line_ = line;
      first_label_ = cells_[0].text;
      width_ = cells_.size();
    }
    const std::size_t first = start_.label_columns;
    if (first > cells_.size()) {
      throw ContentError(line, "the row has fewer cells than its {} labels", first);
    }
    if (first == cells_.size()) cells_.emplace_back();  // labels alone: the next cell is empty
    for (std::size_t at = first; at < cells_.size(); ++at) add_cell(cells_[at], line, at + 1);
    if (cells_.size() != width_) {
      throw ContentError(line,
                         "the row is ragged or ends in an empty cell: it has {} {}, but line "
                         "{} has {}",
                         cells_.size(), cells_.size() == 1 ? "cell" : "cells", first_line_, width_);
    }
    shape_.cols = width_ - first;
    destination_.checked(shape_, line);
    doubts_.observe(cells_, line);
    if (first > 0) add_label(line);
  }

  /// A row whose label starts with # or % must not vanish as a comment.
  void check_comments(const std::vector<TableLine>& comments) {
    if (start_.label_columns == 0 || start_.delimiter == blanks) return;
    for (const TableLine& comment : comments) {
      split_cells(comment.text, start_.delimiter, cells_);
      if (cells_.size() != width_ || !parse_cell(cells_.back().text)) continue;
      throw ContentError(comment.number,
                         "this could be a comment or a row labelled {}: delete the line, or put "
                         "the label in double quotes",
                         excerpt(cells_[0].text));
    }
  }

  void finish(std::optional<std::size_t> batch, std::size_t last_line) {
    mark_.check_settled();
    if (!batch) doubts_.check_settled();
    if (!batch && doubts_.assumed_data()) {
      destination_.note(
          fmt::format("read line {0} as data; if it numbers the columns, pass --header-lines {0}",
                      first_line_));
    }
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
    if (!labels_.empty() && !batch) {
      const std::vector<std::string>& names = start_.names;
      *options_.labels = {names.size() == width_ ? names[0] : "",
                          std::move(labels_),
                          {names.end() - shape_.cols, names.end()}};
    }
  }

 private:
  void add_label(std::size_t line) {
    if (start_.needs_text_labels && (cells_[0].text.empty() || parse_cell(cells_[0].text))) {
      throw ContentError(line,
                         "column 1 has {} here, but {} on line {}: correct one, or pass "
                         "--label-columns 1 if they label the rows",
                         excerpt(cells_[0].text), excerpt(first_label_), first_line_);
    }
    if (options_.labels == nullptr || start_.names.empty()) return;
    std::string& label = labels_.emplace_back(label_of(cells_[0]));
    for (std::size_t at = 1; at < start_.label_columns; ++at) label += ' ' + label_of(cells_[at]);
  }

  /// The options under which a cell of the first row need not be a number.
  std::string hint(std::size_t line, std::size_t column) const {
    if (shape_.rows > 1) return "";
    const std::string header =
        fmt::format("if this line is a header, pass --header-lines {}", line);
    if (column >= width_ || column > 1 + start_.label_columns || cells_[column - 1].text.empty())
      return fmt::format(" ({})", header);
    return fmt::format(" ({}; if the rows have labels up to this column, pass --label-columns {})",
                       header, column);
  }

  void add_cell(const Cell& cell, std::size_t line, std::size_t column) {
    const std::optional<ParsedNumber> number = parse_cell(cell.text);
    if (!number) {
      throw ContentError(line, "column {}: {}{}", column,
                         cell.text.empty() ? "the cell is empty" : why_not_a_number(cell.text),
                         hint(line, column));
    }
    destination_.count_underflows(underflowed(cell.text, number->value));
    mark_.observe(cell, line, column);
    if (number->is_complex && !is_complex(shape_.type)) {
      shape_.type = Type::complex128;
      while (imaginary_.size() < real_.size()) imaginary_.push_back(0);
    }
    real_.push_back(number->value.real());
    if (is_complex(shape_.type)) imaginary_.push_back(number->value.imag());
  }

  const TableStart& start_;
  const ReadOptions& options_;
  DecimalMark mark_;
  Doubts doubts_;
  Destination& destination_;
  Shape shape_;
  std::vector<Cell> cells_;
  std::string first_label_;
  std::vector<std::string> labels_;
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
  if (start.label_columns > 0) {
    destination.note(start.label_columns == 1
                         ? "skipped the first column, which labels the rows"
                         : fmt::format("skipped the first {} columns, which label the rows",
                                       start.label_columns));
  }
}

/// A named column without values is missing data, unlike the empty cells that end a spreadsheet.
void check_last_column(const TableStart& start, std::span<const TableLine> leading) {
  const TableLine& first = leading[start.headers];
  if (start.headers > 0 && trimmed(first.text).ends_with(start.delimiter) &&
      split_cells(leading[start.headers - 1].text, start.delimiter).size() >
          split_cells(first.text, start.delimiter).size()) {
    throw ContentError(
        first.number,
        "the last column has a name but no value; to leave it out, pass --header-lines {}",
        first.number - 1);
  }
}

}  // namespace

void read_table(Lines& lines, const ReadOptions& options, Destination& destination) {
  ContentLines content(lines);
  std::vector<TableLine> leading;
  std::optional<TableStart> start;
  while (!start && leading.size() <= most_header_lines + options.table.header_lines.value_or(0)) {
    const std::optional<std::string_view> line = content.next();
    if (!line) break;
    leading.push_back({std::string(*line), lines.number()});
    start = find_start(leading, options.table);
  }
  if (!start) start = find_faulty_start(leading, options.table);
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
  if (!options.table.header_lines) check_last_column(*start, leading);
  note_start(*start, leading, destination);
  if (start->headers > 0) rows.check_comments(content.comments());
  for (bool more = true; more; rows.check_comments(content.comments())) {
    const std::optional<std::string_view> line = content.next();
    more = line.has_value();
    if (more) rows.add(*line, lines.number());
  }
  rows.finish(content.batch(), lines.number());
}

}  // namespace cltile::formats
