#include "host/runtime/scratch.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>

namespace cltile::runtime {

Scratch::Lease::Lease(Scratch& scratch, plan::Count bytes)
    : scratch_(scratch), restore_(scratch.used_) {
  if (bytes == 0) return;
  constexpr plan::Count alignment = 256;
  const plan::Count end = scratch.used_ + plan::round_up(bytes, alignment);
  if (end > scratch.max_allocation_ && scratch.limit_ == 0) {
    buffer_ = scratch.allocate(bytes);  // the device has no buffer large enough for the whole stack
    return;
  }
  scratch.reserve(end);
  buffer_ = scratch.buffer_;
  offset_ = std::exchange(scratch.used_, end);
}

void Scratch::reserve(plan::Count bytes) {
  if (bytes <= size_) return;
  buffer_ = allocate(bytes);
  size_ = bytes;
}

void Scratch::release() {
  buffer_ = cl::Buffer();
  size_ = 0;
}

cl::Buffer Scratch::allocate(plan::Count bytes) const {
  if (limit_ != 0 && bytes > limit_) {
    throw OutOfMemory(fmt::format(
        "this needs {} bytes of scratch memory, but the context's limit is {}", bytes, limit_));
  }
  if (bytes > max_allocation_) {
    throw OutOfMemory(
        fmt::format("this needs {} bytes of scratch memory, but the device's largest buffer has {}",
                    bytes, max_allocation_));
  }
  return {context_, CL_MEM_READ_WRITE, static_cast<std::size_t>(bytes)};
}

}  // namespace cltile::runtime
