#include "tools/formats/number.hpp"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

/// The length of the number at the front of the text, or zero.
std::size_t scan_real(std::string_view text, double& value) {
  return fast_float::from_chars(text.data(), text.data() + text.size(), value).ptr - text.data();
}

/// As `scan_real`, for a number whose exponent starts with Fortran's D at `mark`.
std::size_t scan_fortran_real(std::string_view text, std::size_t mark, double& value) {
  std::string copy(text.substr(0, text.find_first_not_of("+-0123456789", mark + 1)));
  copy[mark] = 'e';
  return scan_real(copy, value);
}

bool take_imaginary_unit(std::string_view& text) {
  if (text.empty() || std::string_view("ijIJ").find(text.front()) == std::string_view::npos) {
    return false;
  }
  text.remove_prefix(1);
  return true;
}

/// What follows the real part: a sign, a number and the imaginary unit.
bool take_imaginary_part(std::string_view& text, double& value) {
  skip_blanks(text);
  const bool negative = take_prefix(text, "-");
  if (!negative && !take_prefix(text, "+")) return false;
  skip_blanks(text);
  if (!take_real(text, value)) return false;
  if (negative) value = -value;
  return take_imaginary_unit(text);
}

}  // namespace

bool take_real(std::string_view& text, double& value) {
  std::string_view rest = text;
  if (take_prefix(rest, "+") && rest.starts_with('-')) return false;
  std::size_t length = scan_real(rest, value);
  if (length == 0) return false;
  if (length < rest.size() && (rest[length] == 'D' || rest[length] == 'd')) {
    length = scan_fortran_real(rest, length, value);
  }
  const bool overflowed =
      std::isinf(value) && std::ranges::any_of(rest.substr(0, length), is_digit);
  if (!overflowed) text = rest.substr(length);
  return !overflowed;
}

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return count;
}

std::optional<ParsedNumber> parse_number(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) {
    text = trimmed(text.substr(1, text.size() - 2));
    // Accountants write a negative amount in parentheses, so only a complex number may have them.
    if (!text.ends_with('j') && !text.ends_with('i')) return std::nullopt;
  }
  double first = 0;
  double second = 0;
  if (!take_real(text, first)) return std::nullopt;
  if (text.empty()) return ParsedNumber{first};
  if (take_imaginary_unit(text)) {
    std::swap(first, second);
  } else if (!take_imaginary_part(text, second)) {
    return std::nullopt;
  }
  if (!text.empty()) return std::nullopt;
  return ParsedNumber{{first, second}, true};
}

std::string why_not_a_number(std::string_view text) {
  double value = 0;
  if (scan_real(text, value) == text.size() && std::isinf(value)) {
    return excerpt(text) + " is too large for a double";
  }
  const bool has_only_digits_and_separators =
      std::ranges::any_of(text, is_digit) &&
      text.find_first_not_of("0123456789.,' ", text.starts_with('-') ? 1 : 0) == text.npos;
  if (has_only_digits_and_separators && !parse_number(text)) {
    return excerpt(text) +
           " is not a number: its separators are ambiguous; save the file without thousands "
           "separators";
  }
  return excerpt(text) + " is not a number";
}

char* write_real(char* out, double value, Type type) {
  if (real_type(type) == Type::float64) return fmt::format_to(out, FMT_COMPILE("{}"), value);
  return fmt::format_to(out, FMT_COMPILE("{}"), static_cast<float>(value));
}

char* write_number(char* out, Number value, Type type) {
  out = write_real(out, value.real(), type);
  if (!is_complex(type)) return out;
  if (!std::signbit(value.imag())) *out++ = '+';
  out = write_real(out, value.imag(), type);
  *out++ = 'j';
  return out;
}

std::string to_text(Number value) {
  char text[longest_number];
  return {text, write_number(text, value, value.imag() == 0 ? Type::float64 : Type::complex128)};
}

}  // namespace cltile::formats
