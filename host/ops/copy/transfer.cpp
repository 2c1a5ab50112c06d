// Transfers use no kernel, so they need no build and work on buffers that kernels may not write.
#include <cltile/error.hpp>
#include <cltile/transfer.hpp>
#include <cstring>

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

template <class Byte, class... Functions>
Event transfer(const Checks& checks, const View& view, Byte* host, const WaitList& after,
               Functions... functions) {
  Event done;
  try {
    done = checks.run(after, [&](Call& call) {
      if (view.empty()) return;
      for_each_strip(view, [&](const Strip& strip) {
        enqueue_strip(call, view.buffer(), host, strip, functions...);
      });
    });
  } catch (const InvalidArgument&) {
    throw;
  } catch (const Error&) {
    // Strips that were enqueued still use the host's memory.
    runtime::finish_queue(checks.context().queue(), checks.context().facts());
    throw;
  }
  done.wait();
  checks.context().session().report_finished_calls();
  return done;
}

bool is_in_address_order(const View& view, Layout host_layout) {
  const bool same_order = host_layout == view.layout() || view.rows() == 1 || view.cols() == 1;
  const bool conjugates = view.is_conjugated() && is_complex(view.type());
  return view.empty() || (same_order && !conjugates && !view.is_reversed());
}

// Moves elements between the host's order and address order, in the direction given.
template <class T>
void rearrange(const View& view, Layout host_layout, const std::byte* from, std::byte* to,
               bool to_host) {
  constexpr std::size_t band = 16;  // lines at a time, so that a transposition stays in cache
  const std::size_t length = line_length(view);
  const std::size_t lines = line_count(view);
  const bool transposes = host_layout != view.layout();
  for (std::size_t base = 0; base < view.element_count(); base += length * lines) {
    for (std::size_t first = 0; first < lines; first += band) {
      for (std::size_t place = 0; place < length; ++place) {
        for (std::size_t line = first; line < std::min(first + band, lines); ++line) {
          const std::size_t stored =
              (view.is_reversed() ? lines - 1 - line : line) * length + place;
          const std::size_t host = transposes ? place * lines + line : line * length + place;
          T value;
          std::memcpy(&value, from + (base + (to_host ? stored : host)) * sizeof(T), sizeof(T));
          if constexpr (is_complex(type_of<T>)) value = view.is_conjugated() ? conj(value) : value;
          std::memcpy(to + (base + (to_host ? host : stored)) * sizeof(T), &value, sizeof(T));
        }
      }
    }
  }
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
  std::vector<std::byte> staged;
  if (!ops::is_in_address_order(to, layout)) {
    staged.resize(host.size());
    visit_type(to.type(), [&]<class T>(T) {
      ops::rearrange<T>(to, layout, host.data(), staged.data(), false);
    });
    host = staged;
  }
  return ops::transfer(checks, to, host.data(), after, "clEnqueueWriteBuffer", clEnqueueWriteBuffer,
                       clEnqueueWriteBufferRect);
}

Event download_bytes(const Context& context, const View& from, std::span<std::byte> host,
                     std::optional<Layout> host_layout, const WaitList& after) {
  const Layout layout = host_layout.value_or(from.layout());
  const ops::Checks checks = ops::check_transfer(context, from, host.size(), layout, false);
  std::vector<std::byte> staged(ops::is_in_address_order(from, layout) ? 0 : host.size());
  Event done = ops::transfer(checks, from, staged.empty() ? host.data() : staged.data(), after,
                             "clEnqueueReadBuffer", clEnqueueReadBuffer, clEnqueueReadBufferRect);
  if (!staged.empty()) {
    visit_type(from.type(), [&]<class T>(T) {
      ops::rearrange<T>(from, layout, staged.data(), host.data(), true);
    });
  }
  return done;
}

}  // namespace cltile
