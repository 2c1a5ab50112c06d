#include "host/runtime/scratch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>

namespace cltile::runtime {
namespace {

// More than any device has, with room to add two such sizes.
plan::Count as_count(std::uint64_t bytes) {
  return static_cast<plan::Count>(std::min(bytes, std::uint64_t{1} << 61));
}

}  // namespace

Lease::Lease(Scratch& scratch, plan::Count bytes) : scratch_(scratch), restore_(scratch.used_) {
  if (bytes == 0) return;
  constexpr plan::Count alignment = 256;
  const plan::Count end = scratch.used_ + plan::round_up(bytes, alignment);
  if (end > scratch.max_allocation_ && !scratch.is_limited()) {
    // The device has no buffer large enough for the whole stack.
    if (!scratch.is_measuring()) buffer_ = scratch.allocate(bytes);
    return;
  }
  scratch.provide({.stack = end});
  buffer_ = scratch.stack_.buffer;
  offset_ = std::exchange(scratch.used_, end);
}

Lease::~Lease() { scratch_.used_ = restore_; }

Scratch::Scratch(cl::Context context, std::uint64_t max_allocation, std::uint64_t limit)
    : context_(std::move(context)),
      max_allocation_(as_count(max_allocation)),
      limit_(as_count(limit)) {}

void Scratch::reserve(std::uint64_t bytes) { provide({.stack = as_count(bytes)}); }

void Scratch::release() {
  stack_ = {};
  annex_ = {};
}

cl_mem Scratch::annex(plan::Count bytes) {
  provide({.annex = bytes});
  return annex_.buffer.get();
}

void Scratch::reserve_for(const std::function<void()>& body) {
  measured_ = Needs{};
  try {
    body();
  } catch (...) {
    measured_.reset();
    throw;
  }
  const Needs needs = *measured_;
  measured_.reset();
  provide(needs);
}

void Scratch::provide(Needs needs) {
  if (measured_) {
    measured_ = {std::max(measured_->stack, needs.stack), std::max(measured_->annex, needs.annex)};
    return;
  }
  if (needs.stack <= stack_.size && needs.annex <= annex_.size) return;
  if (is_limited()) {
    if (needs.stack + needs.annex > limit_) {
      throw OutOfMemory(
          fmt::format("this needs {} bytes of scratch memory, but the context's limit is {}",
                      needs.stack + needs.annex, limit_));
    }
    if (std::max(needs.stack, stack_.size) + std::max(needs.annex, annex_.size) > limit_) release();
  }
  const auto grow = [&](Block& block, plan::Count bytes) {
    if (bytes > block.size) block = {allocate(bytes), bytes};
  };
  grow(stack_, needs.stack);
  grow(annex_, needs.annex);
}

cl::Buffer Scratch::allocate(plan::Count bytes) const {
  if (bytes > max_allocation_) {
    throw OutOfMemory(
        fmt::format("this needs {} bytes of scratch memory, but the device's largest buffer has {}",
                    bytes, max_allocation_));
  }
  return {context_, CL_MEM_READ_WRITE, static_cast<std::size_t>(bytes)};
}

}  // namespace cltile::runtime
