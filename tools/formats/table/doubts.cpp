#include "tools/formats/table/doubts.hpp"

#include <algorithm>
#include <array>

#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

bool is_number(std::string_view text) { return parse_cell(text).has_value(); }

bool names_an_index(std::string_view name) {
  constexpr std::array<std::string_view, 5> usual{"index", "idx", "id", "row", "unnamed: 0"};
  return std::ranges::find(usual, lower_case(name)) != usual.end();
}

}  // namespace

bool is_whole(std::string_view text) {
  take_prefix(text, "-");
  return std::ranges::all_of(text, is_digit);
}

bool could_number_columns(char delimiter, std::size_t rows, std::size_t cols,
                          std::size_t decimals) {
  if (rows == 1) return false;
  // Many a vector starts with 0, but pandas gives every number of a float column a point.
  if (cols == 1) return decimals == rows - 1;
  // People type the matrix that swaps two rows, and whole numbers between spaces.
  return decimals > 0 || (delimiter != blanks && (rows > 2 || cols > 2));
}

void Doubts::observe(std::span<const Cell> row, std::size_t line) {
  const std::span<const Cell> values = row.subspan(start_.label_columns);
  last_line_ = line;
  if (start_.label_columns > 0) last_label_ = row[0].text;
  could_be_decimal_commas_ = could_be_decimal_commas_ && row.size() == 2 && is_whole(row[0].text) &&
                             !row[1].quoted && parse_count(row[1].text);
  if (rows_++ == 0) {
    first_line_ = line;
    return observe_first_row(row);
  }
  if (rows_ == 2) {
    row_stands_out_ = row_is_quoted_counts_ && std::ranges::none_of(values, &Cell::quoted);
    row_stands_out_ |= start_.label_columns > 0 && is_number(row[0].text) &&
                       (row[0].text == first_value_ || !is_number(first_label_));
  }
  if (column_start_ && parse_count(row[0].text) != *column_start_ + rows_ - 1) {
    column_start_.reset();
  }
  if (row_counts_up_ || column_start_) {
    decimals_ += std::ranges::count_if(values, std::not_fn(is_whole), &Cell::text);
  }
}

void Doubts::observe_first_row(std::span<const Cell> row) {
  const std::span<const Cell> values = row.subspan(start_.label_columns);
  cols_ = values.size();
  first_label_ = row[0].text;
  first_value_ = values[0].text;
  row_counts_up_ = count_up(values);
  row_is_quoted_counts_ = std::ranges::all_of(
      values, [](const Cell& cell) { return cell.quoted && is_whole(cell.text); });
  if (first_label_ == "0" || first_label_ == "1") column_start_ = parse_count(first_label_);
}

bool Doubts::first_row_could_be_header() const {
  if (has_header()) return false;
  return row_stands_out_ ||
         (row_counts_up_ && could_number_columns(start_.delimiter, rows_, cols_, decimals_));
}

bool Doubts::assumed_data() const {
  return !has_header() && row_counts_up_ && rows_ > 1 && cols_ > 1;
}

bool Doubts::first_column_could_be_labels() const {
  const std::vector<std::string>& names = start_.names;
  if (options_.label_columns || start_.label_columns > 0 || names.size() < 2) return false;
  const bool counts_rows = column_start_ && rows_ > 1;
  if (names.size() < cols_) return counts_rows;
  const bool has_corner = !is_number(names[0]) && (start_.delimiter != blanks || cols_ > 2) &&
                          std::all_of(names.begin() + 1, names.end(), is_number);
  return has_corner || names_an_index(names[0]) ||
         (counts_rows && (cols_ == rows_ + 1 || (column_start_ == 0 && decimals_ > 0)));
}

bool Doubts::last_row_could_be_totals() const {
  constexpr std::array<std::string_view, 7> usual{"total", "totals", "grand total", "sum",
                                                  "all",   "mean",   "average"};
  return !options_.label_columns && std::ranges::count(usual, lower_case(last_label_)) > 0 &&
         std::ranges::count(start_.names, last_label_) == 0;
}

void Doubts::check_settled() const {
  if (first_row_could_be_header()) {
    throw ContentError(first_line_,
                       "this line is ambiguous: pass --header-lines {} if its numbers name the "
                       "columns, as pandas' 0,1,2 does, or --header-lines {} if they are data",
                       first_line_, first_line_ - 1);
  }
  if (first_column_could_be_labels()) {
    throw ContentError(first_line_,
                       "the first column is ambiguous: pass --label-columns 1 if its numbers name "
                       "the rows, or --label-columns 0 if they are data");
  }
  if (last_row_could_be_totals()) {
    throw ContentError(last_line_,
                       "the row {} is ambiguous: delete it if it sums up the others, or pass "
                       "--label-columns {} if it is data",
                       excerpt(last_label_), start_.label_columns);
  }
  if (could_be_decimal_commas_) {
    throw ContentError(first_line_,
                       "the commas are ambiguous: pass --decimal comma if the header names one "
                       "column, or --decimal point if there are two");
  }
}

}  // namespace cltile::formats
