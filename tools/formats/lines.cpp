#include "tools/formats/lines.hpp"

#include <algorithm>
#include <utility>

#include "tools/formats/error.hpp"
#include "tools/formats/input.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

constexpr std::size_t first_read_size = std::size_t{1} << 16;
constexpr std::size_t later_read_size = std::size_t{1} << 20;
constexpr std::size_t longest_line = std::size_t{1} << 30;

void refuse_binary(std::string_view start) {
  if (const std::size_t zero = start.find('\0'); zero != start.npos) {
    throw ContentError(
        1 + std::ranges::count(start.substr(0, zero), '\n'),
        "a zero byte: the file is in a binary format that is not read, or in an encoding such as "
        "UTF-16 without a byte-order mark; save it as UTF-8 text, Matrix Market, .npy or .mat");
  }
}

}  // namespace

Lines::Lines(std::istream& stream) : stream_(stream) {
  block_ = read_block();
  unread_ = block_;
  take_prefix(unread_, "\xef\xbb\xbf");
}

std::optional<std::string_view> Lines::next() {
  if (unread_.empty()) {
    block_ = read_block();
    unread_ = block_;
  }
  if (unread_.empty()) return std::nullopt;
  ++number_;
  offset_ += unread_.size();
  const std::string_view line = take_line(unread_);
  offset_ -= unread_.size();
  return line;
}

std::optional<std::string> Lines::next_block() {
  std::string block = unread_.empty() ? read_block() : std::string(std::exchange(unread_, {}));
  if (block.empty()) return std::nullopt;
  return block;
}

std::string Lines::read_block() {
  std::string block = std::exchange(partial_line_, {});
  while (stream_.good()) {
    const std::size_t start = block.size();
    if (start > longest_line) throw ContentError("a line is over 1 GiB long");
    block.resize(start + (at_start_ ? first_read_size : later_read_size));
    block.resize(start + read_bytes(stream_, std::span(block).subspan(start)));
    const std::string_view fresh = std::string_view(block).substr(start);

    if (std::exchange(at_start_, false)) {
      refuse_binary(fresh);
      // The last byte may be the first half of a CRLF.
      ends_lines_with_return_ =
          fresh.find('\n') == fresh.npos && fresh.find('\r') < fresh.size() - 1;
    }
    if (ends_lines_with_return_) std::ranges::replace(std::span(block).subspan(start), '\r', '\n');

    if (const std::size_t last = fresh.rfind('\n'); last != fresh.npos && stream_.good()) {
      partial_line_ = fresh.substr(last + 1);
      block.resize(start + last + 1);
      break;
    }
  }
  return block;
}

}  // namespace cltile::formats
