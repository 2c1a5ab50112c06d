// The memory that a view covers, and whether two views share any of it.
#pragma once

#include <array>
#include <cltile/view.hpp>
#include <cstddef>
#include <limits>

#include "host/plan/numbers.hpp"

namespace cltile::ops {

/// A line is a row of a row-major view, or a column of a column-major one.
inline std::size_t line_length(const View& view) {
  return view.layout() == row_major ? view.cols() : view.rows();
}
inline std::size_t line_count(const View& view) {
  return view.layout() == row_major ? view.rows() : view.cols();
}

/// count·step + start, or the largest size where that would wrap, so that no buffer holds it.
constexpr std::size_t saturating_multiply_add(std::size_t count, std::size_t step,
                                              std::size_t start) {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
  return step != 0 && count > (most - start) / step ? most : count * step + start;
}

/// The elements that a buffer must have to hold a view that is not empty.
std::size_t elements_needed(const View& view);

/// A run of bytes, repeated along two strides.
struct Footprint {
  struct Repeat {
    plan::Count stride = 0;
    plan::Count count = 1;
  };

  cl_mem root = nullptr;  ///< the buffer, or the parent of a sub-buffer; null covers nothing
  plan::Count start = 0;
  plan::Count run = 0;
  Repeat lines{};
  Repeat items{};
};

/// For a view that fits a buffer which starts `origin` bytes into `root`.
Footprint footprint_of(const View& view, cl_mem root, std::size_t origin);

/// Exact when the two use no more than two strides between them; otherwise by address range.
bool overlap(const Footprint& first, const Footprint& second);

/// Whether two matrices of the batch share memory.
bool overlaps_itself(const Footprint& footprint);

}  // namespace cltile::ops
