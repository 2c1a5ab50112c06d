// A run as tables of text, for the terminal and the page alike.
#pragma once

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

/// The device's facts and limits.
Table device_table(const Run& run);

/// One for each operation, then the failures and the targets if there are any.
std::vector<Table> result_tables(const Run& run);

/// All of those, in aligned columns.
std::string as_text(const Run& run);

}  // namespace cltile::benchmark
