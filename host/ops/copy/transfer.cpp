// Transfers use no program, so they need no build and work on buffers that kernels may not write.
#include <cltile/error.hpp>
#include <cltile/transfer.hpp>
#include <cstring>
#include <memory>

#include "host/core/checks.hpp"
#include "host/core/strips.hpp"
#include "host/ops/steps.hpp"
#include "host/runtime/event.hpp"

namespace cltile {
namespace ops {
namespace {

// `whole` and `rectangle` are the two OpenCL functions for one direction.
template <class Byte, class Whole, class Rectangle>
void enqueue_strip(Call& call, cl_mem buffer, Byte* host, const Strip& strip, const char* name,
                   Whole whole, Rectangle rectangle) {
  call.enqueue(name, [&](cl_command_queue queue, runtime::Order order) {
    if (strip.count == 1) {
      return whole(queue, buffer, CL_FALSE, strip.device_start, strip.width,
                   host + strip.host_start, order.wait_count, order.wait_list, order.event);
    }
    return rectangle(queue, buffer, CL_FALSE, strip.device_origin().data(), Strip::Triple{}.data(),
                     strip.region().data(), strip.device_pitch, 0, strip.host_pitch, 0,
                     host + strip.host_start, order.wait_count, order.wait_list, order.event);
  });
}

template <class Body>
Event run_and_wait(const Checks& checks, const WaitList& after, const Body& body) {
  Event done;
  try {
    done = checks.run(after, body);
  } catch (const InvalidArgument&) {
    throw;
  } catch (const Error&) {
    // Commands that were enqueued still use the host's memory.
    runtime::finish_queue(checks.context().queue(), checks.context().facts());
    throw;
  }
  done.wait();
  checks.context().session().report_finished_calls();
  return done;
}

template <class Byte, class... Functions>
Event transfer(const Checks& checks, const View& view, Byte* host, const WaitList& after,
               Functions... functions) {
  return run_and_wait(checks, after, [&](Call& call) {
    if (view.empty()) return;
    for_each_strip(view, [&](const Strip& strip) {
      enqueue_strip(call, view.buffer(), host, strip, functions...);
    });
  });
}

bool is_in_address_order(const View& view, Layout host_layout) {
  const bool same_order = host_layout == view.layout() || view.rows() == 1 || view.cols() == 1;
  const bool conjugates = view.is_conjugated() && is_complex(view.type());
  return view.empty() || (same_order && !conjugates && !view.is_reversed());
}

// Where the elements of a batch lie in host memory: its lines as the view has them, in elements.
struct Lines {
  std::ptrdiff_t first, place_step, line_step, item_step;
};

Lines in_host_order(const View& view, Layout host_layout) {
  const auto length = static_cast<std::ptrdiff_t>(line_length(view));
  const auto lines = static_cast<std::ptrdiff_t>(line_count(view));
  return host_layout == view.layout() ? Lines{0, 1, length, length * lines}
                                      : Lines{0, lines, 1, length * lines};
}

Lines in_address_order(const View& view, std::size_t pitch) {
  const auto step = static_cast<std::ptrdiff_t>(pitch);
  const auto lines = static_cast<std::ptrdiff_t>(line_count(view));
  return view.is_reversed() ? Lines{(lines - 1) * step, 1, -step, step * lines}
                            : Lines{0, 1, step, step * lines};
}

Lines in_its_buffer(const View& view) {
  Lines lines = in_address_order(view, line_count(view) > 1 ? view.ld() : 0);
  lines.first += static_cast<std::ptrdiff_t>(view.offset());
  lines.item_step = static_cast<std::ptrdiff_t>(view.batch() > 1 ? view.batch_stride() : 0);
  return lines;
}

template <class T>
void copy_run(const std::byte* from, std::ptrdiff_t from_step, std::byte* to,
              std::ptrdiff_t to_step, std::ptrdiff_t count, [[maybe_unused]] bool conjugates) {
  constexpr auto size = static_cast<std::ptrdiff_t>(sizeof(T));
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    T value;
    std::memcpy(&value, from + i * from_step * size, size);
    if constexpr (is_complex(type_of<T>)) value = conjugates ? conj(value) : value;
    std::memcpy(to + i * to_step * size, &value, size);
  }
}

// In bands that stay in cache, each of whose runs goes the way that the target lies.
void rearrange(const View& view, const std::byte* from, Lines source, std::byte* to, Lines target) {
  auto length = static_cast<std::ptrdiff_t>(line_length(view));
  auto lines = static_cast<std::ptrdiff_t>(line_count(view));
  if (target.place_step != 1 || length == 1) {
    std::swap(length, lines);
    for (Lines* side : {&source, &target}) std::swap(side->place_step, side->line_step);
  }
  const std::ptrdiff_t band = source.place_step == 1 ? length : 64;
  visit_type(view.type(), [&]<class T>(T) {
    for (std::ptrdiff_t item = 0; item < static_cast<std::ptrdiff_t>(view.batch()); ++item) {
      for (std::ptrdiff_t place = 0; place < length; place += band) {
        for (std::ptrdiff_t line = 0; line < lines; ++line) {
          const auto start = [&](const Lines& side) {
            return sizeof(T) * (side.first + item * side.item_step + line * side.line_step +
                                place * side.place_step);
          };
          copy_run<T>(from + start(source), source.place_step, to + start(target),
                      target.place_step, std::min(band, length - place), view.is_conjugated());
        }
      }
    }
  });
}

// Whether the view would need staging, or has many short lines, over each of which a driver takes
// several times as long as a loop does.
bool is_scattered(const View& view, Layout host_layout) {
  if (view.element_count() < 1024) return false;
  const std::size_t length = line_length(view), lines = line_count(view);
  const bool has_short_lines = length * size_of(view.type()) <= 32;
  return !is_in_address_order(view, host_layout) ||
         (has_short_lines && lines > 1 && view.ld() > length);
}

// OpenCL promises a native kernel no sub-buffers, and holds it to a buffer's flags.
bool allows_native_kernel(const Context& context, cl_mem buffer, cl_mem_flags forbidding) {
  if (context.facts().kind != DeviceKind::cpu) return false;
  return runtime::translating_errors([&] {
    const cl::Buffer memory(buffer, true);
    const cl::Device device(context.device(), true);
    return (device.getInfo<CL_DEVICE_EXECUTION_CAPABILITIES>() & CL_EXEC_NATIVE_KERNEL) != 0 &&
           (memory.getInfo<CL_MEM_FLAGS>() & forbidding) == 0 &&
           memory.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()() == nullptr;
  });
}

// A transfer in one pass, as a native kernel: a host function that a CPU's driver runs in the
// queue's order. Unlike a mapping, it cannot write back what lies between the view's elements.
template <class Byte>
struct DirectTransfer {
  void* memory;  // the buffer, which the driver replaces by its address
  Byte* host;
  View view;
  Layout host_layout;

  static void CL_CALLBACK run(void* arguments) {
    const auto& [memory, host, view, host_layout] = *static_cast<DirectTransfer*>(arguments);
    auto* stored = static_cast<std::byte*>(memory);
    if constexpr (std::is_const_v<Byte>) {
      rearrange(view, host, in_host_order(view, host_layout), stored, in_its_buffer(view));
    } else {
      rearrange(view, stored, in_its_buffer(view), host, in_host_order(view, host_layout));
    }
  }
};

template <class Byte>
Event transfer_directly(const Checks& checks, const View& view, Byte* host, Layout host_layout,
                        const WaitList& after) {
  cl_mem buffer = view.buffer();
  DirectTransfer<Byte> arguments{buffer, host, view, host_layout};
  const void* buffer_place = &arguments.memory;
  return run_and_wait(checks, after, [&](Call& call) {
    call.enqueue("clEnqueueNativeKernel", [&](cl_command_queue queue, runtime::Order order) {
      return clEnqueueNativeKernel(queue, DirectTransfer<Byte>::run, &arguments, sizeof arguments,
                                   1, &buffer, &buffer_place, order.wait_count, order.wait_list,
                                   order.event);
    });
  });
}

// A driver takes longer over each of many single elements than over narrow gaps between them.
bool is_read_with_gaps(const View& view) {
  return !view.empty() && view.batch() == 1 && line_length(view) == 1 && line_count(view) >= 64 &&
         view.ld() > 1 && view.ld() * size_of(view.type()) <= 16;
}

Checks check_transfer(const Context& context, const View& view, std::size_t host_bytes,
                      Layout host_layout, bool uploads) {
  Checks checks(context, uploads ? "upload" : "download");
  const char* name = uploads ? "to" : "from";
  checks.operand(name, view, uploads ? Access::host_write : Access::host_read);
  if (host_layout != row_major && host_layout != col_major) {
    checks.refuse("the host has the unknown layout {}", static_cast<int>(host_layout));
  }
  const std::size_t size = size_of(view.type());
  if (saturating_multiply_add(view.rows() * view.cols(), view.batch() * size, 0) != host_bytes) {
    checks.refuse("{} ({}) has {} elements, but the host's {} bytes hold {}", name, describe(view),
                  view.element_count(), host_bytes, host_bytes / size);
  }
  checks.mention("host: {}", name_of(host_layout));
  return checks;
}

}  // namespace
}  // namespace ops

void check_view(const Context& context, const View& view) {
  ops::Checks(context, "view").operand("the matrix", view, ops::Access::none);
}

Event upload_bytes(const Context& context, std::span<const std::byte> host, const View& to,
                   std::optional<Layout> host_layout, const WaitList& after) {
  const Layout layout = host_layout.value_or(to.layout());
  const ops::Checks checks = ops::check_transfer(context, to, host.size(), layout, true);
  if (ops::is_scattered(to, layout) &&
      ops::allows_native_kernel(context, to.buffer(), CL_MEM_READ_ONLY)) {
    return ops::transfer_directly(checks, to, host.data(), layout, after);
  }
  std::unique_ptr<std::byte[]> staged;
  if (!ops::is_in_address_order(to, layout)) {
    staged = std::make_unique_for_overwrite<std::byte[]>(host.size());
    ops::rearrange(to, host.data(), ops::in_host_order(to, layout), staged.get(),
                   ops::in_address_order(to, ops::line_length(to)));
    host = {staged.get(), host.size()};
  }
  return ops::transfer(checks, to, host.data(), after, "clEnqueueWriteBuffer", clEnqueueWriteBuffer,
                       clEnqueueWriteBufferRect);
}

Event download_bytes(const Context& context, const View& from, std::span<std::byte> host,
                     std::optional<Layout> host_layout, const WaitList& after) {
  const Layout layout = host_layout.value_or(from.layout());
  const ops::Checks checks = ops::check_transfer(context, from, host.size(), layout, false);
  if (ops::is_scattered(from, layout) &&
      ops::allows_native_kernel(context, from.buffer(), CL_MEM_WRITE_ONLY)) {
    return ops::transfer_directly(checks, from, host.data(), layout, after);
  }
  const auto read = [&](const View& view, std::byte* into) {
    return ops::transfer(checks, view, into, after, "clEnqueueReadBuffer", clEnqueueReadBuffer,
                         clEnqueueReadBufferRect);
  };
  const bool with_gaps = ops::is_read_with_gaps(from);
  if (!with_gaps && ops::is_in_address_order(from, layout)) return read(from, host.data());

  const std::size_t pitch = with_gaps ? from.ld() : ops::line_length(from);
  const std::size_t span = (ops::line_count(from) - 1) * pitch + 1;
  const View fetched =
      with_gaps ? View(from.buffer(), from.type(), row_major, 1, span, span, from.offset()) : from;
  const auto staged =
      std::make_unique_for_overwrite<std::byte[]>(fetched.element_count() * size_of(from.type()));
  Event done = read(fetched, staged.get());
  ops::rearrange(from, staged.get(), ops::in_address_order(from, pitch), host.data(),
                 ops::in_host_order(from, layout));
  return done;
}

}  // namespace cltile
