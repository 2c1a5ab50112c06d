#include "tools/formats/unicode.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <memory>

#include "tools/formats/error.hpp"

namespace cltile::formats {
namespace {

class Transcoder {
 public:
  Transcoder(std::istream& stream, const char* encoding)
      : stream_(stream), encoding_(encoding), converter_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw ContentError("this system cannot decode {}", encoding);
    }
  }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() { iconv_close(converter_); }

  std::size_t read(std::span<char> buffer) {
    if (unread_.empty()) convert_block();
    const std::size_t count = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  void convert_block() {
    const std::size_t kept = wide_.size();
    wide_.resize(kept + (1 << 16));
    wide_.resize(kept + read_bytes(stream_, std::span(wide_).subspan(kept)));
    narrow_.resize(2 * wide_.size());
    char* in = wide_.data();
    char* out = narrow_.data();
    std::size_t left = wide_.size();
    std::size_t room = narrow_.size();
    iconv(converter_, &in, &left, &out, &room);
    // A block may end inside a character, but the file may not.
    if (left > 0 && (errno != EINVAL || !stream_.good())) {
      throw ContentError("the file starts as {}, but is not valid in it", encoding_);
    }
    wide_.erase(0, wide_.size() - left);
    unread_ = {narrow_.data(), out};
  }

  std::istream& stream_;
  const char* encoding_;
  iconv_t converter_;
  std::string wide_;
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
