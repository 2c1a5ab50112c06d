#include "tools/formats/unicode.hpp"

#include <utf8.h>

#include <functional>
#include <iterator>
#include <memory>
#include <vector>

#include "tools/formats/error.hpp"

namespace cltile::formats {
namespace {

class Transcoder {
 public:
  Transcoder(std::istream& stream, const char* encoding)
      : stream_(stream), encoding_(encoding), unit_size_(encoding_ == "UTF-16" ? 2 : 4) {
    char mark[4]{};
    read_bytes(stream_, std::span(mark, unit_size_));
    is_little_endian_ = mark[0] == '\xff';
  }

  std::size_t read(std::span<char> buffer) {
    if (unread_.empty()) convert_block();
    const std::size_t count = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  void read_units(std::size_t count) {
    std::string bytes(count * unit_size_, '\0');
    bytes.resize(read_bytes(stream_, bytes));
    if (bytes.size() % unit_size_ != 0) refuse();
    for (std::size_t start = 0; start < bytes.size(); start += unit_size_) {
      char32_t& unit = units_.emplace_back();
      for (std::size_t i = 0; i < unit_size_; ++i) {
        const std::size_t place = is_little_endian_ ? i : unit_size_ - 1 - i;
        unit |= char32_t{static_cast<unsigned char>(bytes[start + i])} << (8 * place);
      }
    }
  }

  void convert_block() try {
    units_.clear();
    read_units(1 << 15);
    const bool ends_in_a_pair = !units_.empty() && units_.back() >> 10 == 0xd800 >> 10;
    if (ends_in_a_pair) read_units(1);
    narrow_.clear();
    if (unit_size_ == 2) utf8::utf16to8(units_.begin(), units_.end(), std::back_inserter(narrow_));
    if (unit_size_ == 4) utf8::utf32to8(units_.begin(), units_.end(), std::back_inserter(narrow_));
    unread_ = narrow_;
  } catch (const utf8::exception&) {
    refuse();
  }

  [[noreturn]] void refuse() const {
    throw ContentError("the file starts as {}, but is not valid in it", encoding_);
  }

  std::istream& stream_;
  std::string_view encoding_;
  std::size_t unit_size_;
  bool is_little_endian_;
  std::vector<char32_t> units_;
  std::string narrow_;
  std::string_view unread_;  // the end of narrow_
};

}  // namespace

const char* wide_encoding(std::string_view start) {
  using std::string_view_literals::operator""sv;
  if (start.starts_with("\xff\xfe\0\0"sv) || start.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ? "UTF-16" : nullptr;
}

Source as_utf8(std::istream& stream, const char* encoding) {
  return std::bind_front(&Transcoder::read, std::make_shared<Transcoder>(stream, encoding));
}

}  // namespace cltile::formats
