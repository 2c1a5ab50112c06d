// The names that a table gives its rows and columns.
#pragma once

#include <string>
#include <vector>

namespace cltile::formats {

struct Labels {
  std::string corner;  ///< the header above the rows' labels
  std::vector<std::string> rows;
  std::vector<std::string> cols;

  /// An inverse maps back: its rows are the matrix's columns, and its columns the rows.
  Labels of_inverse() const { return {rows == cols ? corner : "", cols, rows}; }
};

}  // namespace cltile::formats
