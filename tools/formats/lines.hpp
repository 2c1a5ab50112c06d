// A text stream as lines, read a block at a time so that memory does not grow with the file.
#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

namespace cltile::formats {

class Lines {
 public:
  /// Drops a byte-order mark. Throws ContentError for a file that is not ASCII-compatible text.
  explicit Lines(std::istream& stream);
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;

  /// The next line without its ending, valid until the next call.
  std::optional<std::string_view> next();
  /// The number of the line that `next` returned last, from 1.
  std::size_t number() const { return number_; }
  /// The bytes of the lines that `next` has returned, with their endings.
  std::size_t offset() const { return offset_; }
  /// Some of the lines to come.
  std::string_view upcoming() const { return unread_; }
  /// Removes some whole lines, without counting them.
  std::optional<std::string> next_block();

 private:
  std::string read_block();

  std::istream& stream_;
  std::string block_;
  std::string_view unread_;   // the end of block_
  std::string partial_line_;  // what the stream gave after block_
  bool at_start_ = true;
  bool ends_lines_with_return_ = false;
  std::size_t number_ = 0;
  std::size_t offset_ = 0;
};

}  // namespace cltile::formats
