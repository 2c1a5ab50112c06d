#include "tools/formats/number.hpp"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "tools/formats/error.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

/// The end of the number at `first`, which is `first` itself if there is none.
const char* scan_decimal(const char* first, const char* last, double& value) {
  return fast_float::from_chars(first, last, value).ptr;
}

/// As `scan_decimal`, for a number whose exponent starts with Fortran's D at `mark`.
const char* scan_fortran(const char* first, const char* mark, const char* last, double& value) {
  const auto is_in_exponent = [](char c) { return is_digit(c) || c == '+' || c == '-'; };
  std::string copy(first, std::find_if_not(mark + 1, last, is_in_exponent));
  copy[mark - first] = 'e';
  return first + (scan_decimal(copy.data(), copy.data() + copy.size(), value) - copy.data());
}

bool take_real(std::string_view& text, double& value) {
  const std::size_t length = scan_real(text, value);
  text.remove_prefix(length);
  return length > 0;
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

// Flattened because GCC otherwise leaves fast_float out of line, unspecialised for its options.
[[gnu::flatten]] std::size_t scan_real(std::string_view text, double& value) {
  const char* first = text.data();
  const char* const last = first + text.size();
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') ++first;
  const char* end = scan_decimal(first, last, value);
  if (end == first) return 0;
  if (end != last && (*end == 'D' || *end == 'd')) end = scan_fortran(first, end, last, value);
  const bool overflowed = std::isinf(value) && std::any_of(first, end, is_digit);
  return overflowed ? 0 : end - text.data();
}

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return count;
}

std::size_t parse_index(std::string_view text, std::string_view what, std::size_t size,
                        std::size_t line) {
  const std::optional<std::size_t> index = parse_count(text);
  if (index && *index >= 1 && *index <= size) return *index - 1;
  throw ContentError(line, "{} index {} is out of the range 1 to {}", what, excerpt(text), size);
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

bool underflowed(std::string_view text, Number value) {
  if (value != 0.0) return false;
  bool in_exponent = false;
  char previous = 0;
  for (const char c : text) {
    if (!in_exponent && c >= '1' && c <= '9') return true;
    // A sign or a comma after an exponent's digits starts the imaginary part.
    const bool ends_exponent = is_digit(previous) && !is_digit(c);
    in_exponent = c == 'e' || c == 'E' || c == 'd' || c == 'D' || (in_exponent && !ends_exponent);
    previous = c;
  }
  return false;
}

std::string why_not_a_number(std::string_view text) {
  double value = 0;
  if (scan_real(text, value) == 0 && std::isinf(value)) {
    return excerpt(text) + " is too large for a double";
  }
  const bool has_only_digits_and_separators =
      std::ranges::any_of(text, is_digit) &&
      text.find_first_not_of("0123456789.,' \u00a0\u202f", text.starts_with('-') ? 1 : 0) ==
          text.npos;
  if (has_only_digits_and_separators && !parse_number(text)) {
    return excerpt(text) +
           " is not a number: its separators are ambiguous; save the file without thousands "
           "separators";
  }
  return excerpt(text) + " is not a number";
}

char* write_real(char* out, double value, Type type) {
  if (std::isnan(value)) value = std::abs(value);  // a NaN's sign means nothing
  if (real_type(type) == Type::float64) return fmt::format_to(out, FMT_COMPILE("{}"), value);
  return fmt::format_to(out, FMT_COMPILE("{}"), static_cast<float>(value));
}

char* write_number(char* out, Number value, Type type) {
  out = write_real(out, value.real(), type);
  if (!is_complex(type)) return out;
  if (std::isnan(value.imag()) || !std::signbit(value.imag())) *out++ = '+';
  out = write_real(out, value.imag(), type);
  *out++ = 'j';
  return out;
}

std::string to_text(Number value) {
  char text[longest_number];
  return {text, write_number(text, value, value.imag() == 0 ? Type::float64 : Type::complex128)};
}

}  // namespace cltile::formats
