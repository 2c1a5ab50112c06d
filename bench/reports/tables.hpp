// A run as tables of text, for the terminal and the page alike.
#pragma once

#include <span>

#include "bench/harness/result.hpp"

namespace cltile::benchmark {

using Row = std::vector<std::string>;

struct Table {
  std::string title;
  /// Empty for a table of labels and values.
  Row header{};
  std::vector<Row> rows{};
  /// The columns from here on hold numbers.
  std::size_t first_number = static_cast<std::size_t>(-1);
};

/// Three significant digits, with no exponent.
std::string rounded(double value);
/// A rounded value and its unit, or a dash.
std::string cell(std::optional<double> value, std::string_view unit = "");
std::string duration_text(double seconds);

/// The type, kind, shape and layouts that start a case's row, and their headings.
Row case_cells(const Case& job);
Row case_headings();
/// cltile's time and its spread.
Row time_cells(const Result& result);

/// The device's facts and limits.
Table device_table(const Run& run);

/// One for each operation, then the failures and the targets if there are any.
std::vector<Table> result_tables(const Run& run);

/// In aligned columns, with the warnings last, where a terminal leaves them in sight.
std::string as_text(std::span<const Table> tables, const std::vector<std::string>& warnings);
std::string as_text(const Run& run);

}  // namespace cltile::benchmark
