// A stream whose first bytes can be looked at before a reader is chosen, even on a pipe.
#pragma once

#include <cstddef>
#include <functional>
#include <istream>
#include <span>
#include <string>
#include <string_view>

namespace cltile::formats {

/// Puts some bytes into the buffer and returns how many: none only at the end.
using Source = std::function<std::size_t(std::span<char> buffer)>;

/// Whatever the source throws reaches the reader.
class Input : private std::streambuf, public std::istream {
 public:
  explicit Input(Source source);

  /// The first 512 bytes, or all of a shorter stream.
  std::string_view start() const { return start_; }

 private:
  std::streambuf::int_type underflow() override;
  std::streamsize xsgetn(char* out, std::streamsize count) override;
  std::size_t take(std::span<char> buffer);

  Source source_;
  std::string start_;
  char next_ = 0;
};

/// Fills `buffer` unless the stream ends first, and returns the bytes read. Throws if it fails.
std::size_t read_bytes(std::istream& stream, std::span<char> buffer);

/// The rest of a stream, which must outlive the source.
Source source_of(std::istream& stream);

/// Reads to the end, where a compressed stream keeps its checksum. Returns the bytes read.
std::size_t drain(const Source& source);

}  // namespace cltile::formats
