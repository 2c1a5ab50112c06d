// A BLAS operand in the caller's memory.
#pragma once

#include <cltile/operations.hpp>
#include <cltile/types.hpp>
#include <cstddef>
#include <optional>

namespace cltile::blas {

/// A vector is an n×1 row-major matrix whose `ld` is its increment, which may be negative.
struct HostMatrix {
  std::byte* first;  ///< element (0, 0)
  Type type;
  Layout layout;
  std::size_t rows, cols;
  std::ptrdiff_t ld;
  bool conjugated = false;
  std::optional<Triangle> triangle{};  ///< the only part that may be read or written

  HostMatrix block(std::size_t row, std::size_t col, std::size_t height, std::size_t width) const;
  HostMatrix row_range(std::size_t row, std::size_t count) const {
    return block(row, 0, count, cols);
  }
  HostMatrix column_range(std::size_t col, std::size_t count) const {
    return block(0, col, rows, count);
  }

  /// Of a whole matrix.
  HostMatrix transposed(bool conjugates) const {
    return {first,
            type,
            layout == row_major ? col_major : row_major,
            cols,
            rows,
            ld,
            conjugated != conjugates};
  }

  /// These copy to and from a tightly packed matrix of the same shape and layout.
  void pack(std::byte* to) const;
  void unpack(const std::byte* from) const;
};

}  // namespace cltile::blas
