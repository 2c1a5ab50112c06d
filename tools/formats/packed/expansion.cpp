#include "tools/formats/packed/expansion.hpp"

#include <deque>
#include <memory>
#include <utility>

#include "tools/formats/error.hpp"

namespace cltile::formats {
namespace {

constexpr std::size_t usual_ratio = 100;

}  // namespace

class ExpansionLimit::ReadAhead {
 public:
  ReadAhead(ExpansionLimit& limit, Source source) : limit_(limit), source_(std::move(source)) {}

  std::size_t read(std::span<char> buffer) {
    if (blocks_.empty()) {
      // The first block comes alone: its header may earn a grant.
      const bool is_first = total_ == 0;
      while (read_block() && !is_first && total_ > limit_.earned_) {
      }
    }
    if (blocks_.empty()) return 0;
    const std::size_t count = blocks_.front().copy(buffer.data(), buffer.size(), used_);
    if ((used_ += count) == blocks_.front().size()) {
      blocks_.pop_front();
      used_ = 0;
    }
    return count;
  }

 private:
  bool read_block() {
    std::string block(1 << 17, '\0');
    block.resize(read_bytes(source_, block));
    if (block.empty()) return false;
    total_ += block.size();
    limit_.is_passed_ |= total_ > limit_.earned_ + limit_.slack_;
    limit_.check();
    blocks_.push_back(std::move(block));
    return true;
  }

  ExpansionLimit& limit_;
  Input source_;
  std::deque<std::string> blocks_;
  std::size_t used_ = 0;  // of the first block
  std::size_t total_ = 0;
};

Source ExpansionLimit::packed(Source source) {
  return [this, source = std::move(source)](std::span<char> buffer) {
    const std::size_t count = source(buffer);
    earned_ += usual_ratio * count;
    return count;
  };
}

Source ExpansionLimit::unpacked(Source source) {
  return std::bind_front(&ReadAhead::read, std::make_shared<ReadAhead>(*this, std::move(source)));
}

void ExpansionLimit::grant(std::size_t elements) {
  constexpr std::size_t widest_element = 20;  // a complex double with its index in a sparse matrix
  earned_ += widest_element * elements;
}

void ExpansionLimit::check() const {
  if (!is_passed_) return;
  throw ContentError(
      "the file expands past the limit of {} MiB plus {} times its packed size; if "
      "that is right, unpack it first or save it without compression",
      slack_ >> 20, usual_ratio);
}

}  // namespace cltile::formats
