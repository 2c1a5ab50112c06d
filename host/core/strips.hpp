// A view's memory as the rectangles that OpenCL's transfers and copies take.
#pragma once

#include "host/core/footprint.hpp"

namespace cltile::ops {

/// `count` runs of `width` bytes: one rectangular OpenCL transfer.
struct Strip {
  std::size_t device_start, host_start, width, count, device_pitch, host_pitch;
};

/// Covers the view with as few strips as its strides allow. The host side is in address order.
template <class Visit>
void for_each_strip(const View& view, const Visit& visit) {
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
