#include "tools/formats/input.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "tools/formats/error.hpp"

namespace cltile::formats {

Input::Input(Source source) : std::istream(this), source_(std::move(source)), start_(512, '\0') {
  exceptions(badbit);
  start_.resize(take(start_));
  setg(start_.data(), start_.data(), start_.data() + start_.size());
}

std::size_t Input::take(std::span<char> buffer) {
  std::size_t filled = 0;
  while (source_ && filled < buffer.size()) {
    const std::size_t count = source_(buffer.subspan(filled));
    if (count == 0) source_ = nullptr;
    filled += count;
  }
  return filled;
}

std::streambuf::int_type Input::underflow() {
  using Traits = std::streambuf::traits_type;
  setg(&next_, &next_, &next_ + take({&next_, 1}));
  return gptr() == egptr() ? Traits::eof() : Traits::to_int_type(next_);
}

std::streamsize Input::xsgetn(char* out, std::streamsize count) {
  const std::streamsize held = std::min<std::streamsize>(count, egptr() - gptr());
  std::copy_n(gptr(), held, out);
  gbump(static_cast<int>(held));
  return held + static_cast<std::streamsize>(take({out + held, out + count}));
}

std::size_t read_bytes(std::istream& stream, std::span<char> buffer) {
  stream.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  if (stream.bad()) {
    throw ContentError("cannot read: {}", std::generic_category().message(errno));
  }
  return stream.gcount();
}

Source source_of(std::istream& stream) {
  return [&stream](std::span<char> buffer) { return read_bytes(stream, buffer); };
}

std::size_t drain(const Source& source) {
  std::string buffer(1 << 16, '\0');
  std::size_t total = 0;
  while (const std::size_t count = source(buffer)) total += count;
  return total;
}

}  // namespace cltile::formats
