// What kernels take as arguments: checked matrices, and scalars in the kernel's own format.
#pragma once

#include <array>
#include <cltile/types.hpp>
#include <cstddef>

#include "host/plan/shape.hpp"

namespace cltile::runtime {

/// A batch of matrices that is known to fit its buffer. INPUT or OUTPUT in a kernel.
struct Operand {
  cl_mem buffer = nullptr;
  Type type = Type::float32;
  plan::Shape shape;

  /// Enough for planning and self-tests.
  static Operand without_memory(Type type, plan::Count rows, plan::Count cols,
                                plan::Count batch = 1) {
    return {nullptr, type, plan::Shape::column_major(rows, cols, batch)};
  }

  Operand transposed() const { return {buffer, type, shape.transposed()}; }
  Operand conjugated() const {
    Operand flipped = *this;
    flipped.shape.conjugate ^= 1;
    return flipped;
  }
  Operand block(plan::Count row, plan::Count col, plan::Count rows, plan::Count cols) const {
    return {buffer, type, shape.block(row, col, rows, cols)};
  }
  Operand items(plan::Count first, plan::Count count) const {
    return {buffer, type, shape.items(first, count)};
  }
  bool empty() const { return shape.rows == 0 || shape.cols == 0 || shape.batch == 0; }

  friend bool operator==(const Operand&, const Operand&) = default;
};

/// A scalar for a kernel on elements of `type`. A `coefficient` in the kernel.
struct Coefficient {
  Type type;
  Scalar value;
};

}  // namespace cltile::runtime
