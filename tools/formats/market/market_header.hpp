// The banner and the size line of a Matrix Market file.
#pragma once

#include <cstddef>
#include <string_view>

#include "tools/formats/lines.hpp"

namespace cltile::formats {

struct MarketHeader {
  enum class Field { real, complex, pattern };
  enum class Symmetry { general, symmetric, skew, hermitian };

  bool is_coordinate = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t listed_entries = 0;  ///< only a coordinate file states them
};

/// Whether the first word of the text is Matrix Market's.
bool starts_with_banner(std::string_view text);

/// For a line without leading blanks.
constexpr bool is_market_comment(std::string_view line) {
  return line.empty() || line.front() == '%' || line.front() == '#';
}

/// Reads up to and including the size line.
MarketHeader read_market_header(Lines& lines);

}  // namespace cltile::formats
