#include "tools/formats/table/decimal_mark.hpp"

#include <algorithm>

#include "tools/formats/error.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

std::string_view mark_name(char mark) { return mark == ',' ? "comma" : "point"; }

/// 1,234 could be a thousand and more; 0,234 and 1,23 and 1234,567 could not.
bool could_group_thousands(std::string_view text, char mark) {
  const auto first_digit = std::ranges::find_if(text, is_digit);
  const std::string_view digits(first_digit, text.end());
  const std::size_t at = digits.find(mark);
  return at >= 1 && at <= 3 && digits.front() != '0' && digits.size() == at + 4 &&
         parse_count(digits.substr(at + 1));
}

}  // namespace

void DecimalMark::observe(const Cell& cell, std::size_t line, std::size_t column) {
  const std::string_view text = cell.text;
  for (const char mark : {'.', ','}) {
    if (settled_ && mark == first_.mark) continue;
    if (text.find(mark) != text.npos) observe_mark(mark, text, line);
  }
  // The comma before 05 or 000 more likely lies inside a number than between two.
  if (delimiter_ == ',' && !declared_ && column > 1 && !cell.quoted && text.size() > 1 &&
      text[0] == '0' && is_digit(text[1]) && text.data()[-1] == ',' && parse_count(text)) {
    throw ContentError(line,
                       "the comma before {} is ambiguous: pass --decimal point if it "
                       "separates cells or --decimal comma if it is a decimal mark, or save the "
                       "file without thousands separators",
                       excerpt(text));
  }
}

void DecimalMark::observe_mark(char mark, std::string_view text, std::size_t line) {
  if (declared_ && mark != *declared_) {
    throw ContentError(line, "{} has a {}, but the decimal mark was given as the {}", excerpt(text),
                       mark_name(mark), mark_name(*declared_));
  }
  if (first_.mark == 0) first_ = {mark, std::string(text), line};
  if (mark != first_.mark) {
    throw ContentError(line,
                       "the separators are ambiguous: {} has a {}, but {} on line {} has a "
                       "{}; save the file with one decimal mark and no thousands separators",
                       excerpt(text), mark_name(mark), excerpt(first_.text), first_.line,
                       mark_name(first_.mark));
  }
  settled_ = is_expected(mark) || !could_group_thousands(text, mark);
}

void DecimalMark::check_settled() const {
  if (first_.mark == 0 || settled_) return;
  throw ContentError(first_.line,
                     "{0} is ambiguous: its {1} could mark decimals or thousands; "
                     "pass --decimal {1}, or save the file without thousands separators",
                     excerpt(first_.text), mark_name(first_.mark));
}

}  // namespace cltile::formats
