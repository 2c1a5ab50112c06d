// Where a batch of matrices lies in its buffer, counted in elements.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "host/plan/numbers.hpp"

namespace cltile::plan {

/// Kernels count rows, columns and matrices in `int`, with room to round up. Addresses are 64-bit.
inline constexpr Count max_extent = 2'000'000'000;

struct Shape {
  Count offset = 0;  ///< of the first matrix's element (0, 0); steps may be negative
  Count row_step = 1;
  Count col_step = 0;
  Count batch_step = 0;
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::int32_t batch = 1;
  std::int32_t conjugate = 0;

  static Shape column_major(Count rows, Count cols, Count batch = 1) {
    return Shape{.col_step = rows, .batch_step = rows * cols}
        .block(0, 0, rows, cols)
        .items(0, batch);
  }

  Shape transposed() const {
    Shape flipped = *this;
    std::swap(flipped.rows, flipped.cols);
    std::swap(flipped.row_step, flipped.col_step);
    return flipped;
  }

  Shape block(Count row, Count col, Count height, Count width) const {
    Shape part = *this;
    part.offset += row * row_step + col * col_step;
    part.rows = static_cast<std::int32_t>(height);
    part.cols = static_cast<std::int32_t>(width);
    return part;
  }

  Shape items(Count first, Count count) const {
    Shape part = *this;
    part.offset += first * batch_step;
    part.batch = static_cast<std::int32_t>(count);
    return part;
  }

  /// At the size of `full`, where a single row, column or matrix repeats with a step of zero.
  Shape repeated_to(const Shape& full) const {
    Shape grown = block(0, 0, full.rows, full.cols).items(0, full.batch);
    if (rows == 1) grown.row_step = 0;
    if (cols == 1) grown.col_step = 0;
    if (batch == 1) grown.batch_step = 0;
    return grown;
  }

  /// Whether neighbours in memory lie along rows. Kernels walk down columns, so outputs for which
  /// this holds are transposed first.
  bool runs_along_rows() const {
    return cols > 1 && (rows == 1 || std::abs(col_step) < std::abs(row_step));
  }

  Count element_count() const { return Count{rows} * cols * batch; }

  friend bool operator==(const Shape&, const Shape&) = default;
};

}  // namespace cltile::plan
