#include "tools/formats/packed/inflate.hpp"

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include "tools/formats/error.hpp"

namespace cltile::formats {
namespace {

class Inflater {
 public:
  explicit Inflater(Source packed) : packed_(std::move(packed)) {
    constexpr int either_header = 32;
    if (inflateInit2(&stream_, MAX_WBITS + either_header) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  std::size_t read(std::span<char> buffer) {
    const auto room = static_cast<uInt>(std::min(buffer.size(), block_.size()));
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = room;
    while (stream_.avail_out == room && (has_input() || !is_complete_)) step();
    return room - stream_.avail_out;
  }

 private:
  bool has_input() {
    if (stream_.avail_in == 0) {
      stream_.next_in = reinterpret_cast<Bytef*>(block_.data());
      stream_.avail_in = static_cast<uInt>(packed_(block_));
    }
    return stream_.avail_in > 0;
  }

  void step() {
    if (is_complete_ && *stream_.next_in == 0) {  // tar pads its output with zeros
      ++stream_.next_in;
      --stream_.avail_in;
      return;
    }
    if (is_complete_) inflateReset(&stream_);
    const int status = inflate(&stream_, Z_NO_FLUSH);
    is_complete_ = status == Z_STREAM_END;
    if (status == Z_OK || is_complete_) return;
    if (status == Z_BUF_ERROR) throw ContentError("the file is truncated");
    throw ContentError("the file is damaged: {}",
                       stream_.msg != nullptr ? stream_.msg : zError(status));
  }

  Source packed_;
  std::string block_ = std::string(1 << 16, '\0');
  z_stream stream_{};
  bool is_complete_ = false;
};

}  // namespace

Source inflated(Source packed) {
  return std::bind_front(&Inflater::read, std::make_shared<Inflater>(std::move(packed)));
}

}  // namespace cltile::formats
