// Numbers that could as well be labels or totals. A table with two readings is refused.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "tools/formats/table/cells.hpp"
#include "tools/formats/table/table_start.hpp"

namespace cltile::formats {

/// Whether the text is digits alone, after an optional minus.
bool is_whole(std::string_view text);

/// Whether a first row of 0, 1, 2 and so on could be the header that pandas gives unnamed columns.
/// `rows` includes it, and `decimals` counts the cells below it that are not whole.
bool could_number_columns(char delimiter, std::size_t rows, std::size_t cols, std::size_t decimals);

class Doubts {
 public:
  Doubts(const TableStart& start, const TableOptions& options) : start_(start), options_(options) {}

  /// Takes each row of data, labels included.
  void observe(std::span<const Cell> row, std::size_t line);
  /// Throws ContentError, which names the option for each reading.
  void check_settled() const;
  /// Whether a first row of 0, 1 and so on was taken for data, though nothing said that it is.
  bool assumed_data() const;

 private:
  bool has_header() const { return options_.header_lines || start_.names.size() >= cols_; }
  void observe_first_row(std::span<const Cell> row);
  bool first_row_could_be_header() const;
  bool first_column_could_be_labels() const;
  bool last_row_could_be_totals() const;

  const TableStart& start_;
  const TableOptions& options_;
  std::size_t first_line_ = 0;
  std::size_t last_line_ = 0;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  std::size_t decimals_ = 0;  // below the first row
  std::string first_label_;
  std::string first_value_;
  std::string last_label_;
  bool could_be_decimal_commas_ = start_.headers > 0 &&
                                  start_.names.empty() && start_.delimiter == ',' &&
                                  !options_.decimal_mark;
  bool row_counts_up_ = false;
  bool row_is_quoted_counts_ = false;
  bool row_stands_out_ = false;              // from the second, as a header would
  std::optional<std::size_t> column_start_;  // of the first column, for as long as it counts up
};

}  // namespace cltile::formats
