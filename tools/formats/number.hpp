// Numbers as people and programs spell them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "tools/formats/host_matrix.hpp"

namespace cltile::formats {

/// Reads the real number that the text starts with: `-1.5e3`, `+1`, `3.`, `1.2D+03`, `inf`, `NaN`.
/// Returns its length, or zero if there is none or it is too large for a double.
std::size_t scan_real(std::string_view text, double& value);

/// The whole text as a number without sign, point or exponent.
std::optional<std::size_t> parse_count(std::string_view text);

/// An index that counts from 1 to `size`, as one from 0. Throws ContentError about "`what` index".
std::size_t parse_index(std::string_view text, std::string_view what, std::size_t size,
                        std::size_t line);

struct ParsedNumber {
  Number value;
  bool is_complex = false;  ///< as written, even with an imaginary part of zero
};

/// The whole text as a real or complex number: also `2i`, `1 - 2i` and `(1+2j)`.
std::optional<ParsedNumber> parse_number(std::string_view text);

/// Whether the text that gave `value` is not zero, but too small for a double.
bool underflowed(std::string_view text, Number value);

/// The cause for a message about text that is not a number.
std::string why_not_a_number(std::string_view text);

/// The most characters that `write_real` or `write_number` writes.
inline constexpr std::size_t longest_number = 64;

/// Writes the shortest text that reads back as the same value of `type`, and returns its end.
char* write_real(char* out, double value, Type type);
/// For a complex type, writes `1+2j`, which NumPy and MATLAB both read.
char* write_number(char* out, Number value, Type type);

std::string to_text(Number value);

}  // namespace cltile::formats
