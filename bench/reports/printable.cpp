#include "bench/reports/printable.hpp"

#include <utf8.h>

#include <iterator>

namespace cltile::benchmark {

std::string printable(std::string_view text) {
  std::string valid, shown;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  for (auto next = valid.cbegin(); next != valid.cend();) {
    const auto letter = utf8::next(next, valid.cend());
    const bool is_control = letter < ' ' || (letter >= 0x7f && letter < 0xa0);
    const bool is_no_character = letter == 0xfffe || letter == 0xffff;
    utf8::append(is_control || is_no_character ? U' ' : letter, std::back_inserter(shown));
  }
  return shown;
}

}  // namespace cltile::benchmark
