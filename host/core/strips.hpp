// A view's memory as the rectangles that OpenCL's transfers and copies take.
#pragma once

#include <array>
#include <utility>

#include "host/core/footprint.hpp"

namespace cltile::ops {

/// `count` runs of `width` bytes. One run is a plain OpenCL transfer, and more are a rectangle.
struct Strip {
  using Triple = std::array<std::size_t, 3>;

  std::size_t device_start, host_start, width, count, device_pitch, host_pitch;

  Triple device_origin() const {
    return {device_start % device_pitch, device_start / device_pitch};
  }
  Triple host_origin() const { return {host_start % host_pitch, host_start / host_pitch}; }
  Triple region() const { return {width, count, 1}; }
};

/// Covers the view with as few strips as its strides allow. The host side is in address order.
template <class Transfer>
void for_each_strip(const View& view, const Transfer& transfer) {
  const auto visit = [&](Strip strip) {
    // The last run goes alone, because some drivers want a whole pitch after a rectangle's last
    // row.
    const bool has_gaps = strip.device_pitch != strip.width || strip.host_pitch != strip.width;
    Strip rectangle = strip;
    rectangle.count = has_gaps ? strip.count - 1 : 0;
    if (rectangle.count > 0) transfer(rectangle);
    strip.device_start += rectangle.count * strip.device_pitch;
    strip.host_start += rectangle.count * strip.host_pitch;
    strip.width *= std::exchange(strip.count, 1) - rectangle.count;
    transfer(strip);
  };
  const std::size_t size = size_of(view.type());
  const std::size_t start = view.offset() * size;
  const std::size_t line = line_length(view) * size;
  const std::size_t lines = line_count(view);
  const std::size_t ld = lines > 1 ? view.ld() * size : line;
  const std::size_t matrix = line * lines;
  const std::size_t stride = view.batch() > 1 ? view.batch_stride() * size : ld * lines;
  if (stride == ld * lines) {
    visit(Strip{start, 0, line, lines * view.batch(), ld, line});
  } else if (ld == line && stride >= matrix) {
    visit(Strip{start, 0, matrix, view.batch(), stride, matrix});
  } else if (stride >= line && lines < view.batch()) {
    for (std::size_t i = 0; i < lines; ++i) {
      visit(Strip{start + i * ld, i * line, line, view.batch(), stride, matrix});
    }
  } else {
    for (std::size_t i = 0; i < view.batch(); ++i) {
      visit(Strip{start + i * stride, i * matrix, line, lines, ld, line});
    }
  }
}

}  // namespace cltile::ops
