#include "bindings/blas/staging.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cltile/error.hpp>

#include "bindings/blas/settings.hpp"

namespace cltile::blas {
namespace {

// Where each operand starts in the buffer, in bytes, and where the last one ends.
struct Places {
  std::size_t right, output, end;
};

Places places_of(const Operands& operands) {
  const auto room = [](const HostMatrix& a) {
    constexpr std::size_t alignment = 256;
    return (a.rows * a.cols * size_of(a.type) + alignment - 1) / alignment * alignment;
  };
  const std::size_t right = room(operands.left);
  const std::size_t output = right + room(operands.right);
  return {right, output, output + room(operands.output)};
}

View packed_view(cl_mem buffer, const HostMatrix& a, std::size_t start) {
  const View view(buffer, a.type, a.layout, a.rows, a.cols, {}, start / size_of(a.type));
  return a.conjugated ? view.conjugated() : view;
}

void require_success(cl_int code, const char* function) {
  if (code == CL_SUCCESS) return;
  throw DeviceError(code, fmt::format("{} failed with OpenCL error {}", function, code));
}

}  // namespace

Staging::Staging()
    : context_(make_context()), limit_(staging_limit(context_.facts())), process_(getpid()) {}

Staging& Staging::for_type(Type type) {
  // Never destroyed: a program may call BLAS while it exits, and drivers unload in any order.
  static Staging& staging = *new Staging;
  if (getpid() != staging.process_) {
    throw Unsupported(
        "this process was forked after its parent opened the device, which OpenCL "
        "does not survive. Fork before the first BLAS call, or start a new process");
  }
  if (real_type(type) == Type::float64 && staging.context_.emulates_double()) {
    throw Unsupported(fmt::format(
        "BLAS promises full double precision, but on {} double would be emulated, with fewer "
        "digits. Choose a device with fp64 through CLTILE_DEVICE",
        staging.context_.facts().name));
  }
  return staging;
}

bool Staging::fits(const Operands& operands) const { return places_of(operands).end <= limit_; }

void Staging::run(const Operands& operands, bool reads_output, const Operation& operation) {
  const std::scoped_lock lock(mutex_);
  const Places at = places_of(operands);
  cl_mem buffer = reserve(at.end);
  with_mapping(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, reads_output ? at.end : at.output,
               [&](std::byte* mapped) {
                 operands.left.pack(mapped);
                 operands.right.pack(mapped + at.right);
                 if (reads_output) operands.output.pack(mapped + at.output);
               });
  // The context's own queue is in order, so these steps need no events between them.
  const Event done = operation(context_, packed_view(buffer, operands.left, 0),
                               packed_view(buffer, operands.right, at.right),
                               packed_view(buffer, operands.output, at.output));
  with_mapping(buffer, CL_MAP_READ, at.output, at.end, [&](const std::byte* mapped) {
    done.wait();  // throws if a kernel failed, which a blocking map need not report
    operands.output.unpack(mapped);
  });
}

cl_mem Staging::reserve(std::size_t bytes) {
  constexpr Type unit = Type::float32;
  if (!buffer_ || buffer_->rows() * size_of(unit) < bytes) {
    buffer_.emplace(context_, unit, std::min(std::bit_ceil(bytes), limit_) / size_of(unit), 1);
  }
  return buffer_->buffer();
}

void Staging::with_mapping(cl_mem buffer, cl_map_flags flags, std::size_t start, std::size_t end,
                           const std::function<void(std::byte*)>& use) const {
  if (start == end) return;
  cl_int code = CL_SUCCESS;
  void* mapped = clEnqueueMapBuffer(context_.queue(), buffer, CL_TRUE, flags, start, end - start, 0,
                                    nullptr, nullptr, &code);
  require_success(code, "clEnqueueMapBuffer");
  use(static_cast<std::byte*>(mapped));
  require_success(clEnqueueUnmapMemObject(context_.queue(), buffer, mapped, 0, nullptr, nullptr),
                  "clEnqueueUnmapMemObject");
}

}  // namespace cltile::blas
