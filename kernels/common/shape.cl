// Where a batch of matrices lies in its buffer, counted in elements. Mirrors host/plan/shape.hpp.
#pragma once

#include "common/macros.cl"

typedef struct {
  long offset, row_step, col_step, batch_step;
  int rows, cols, batch, conjugate;
} Shape;

INLINE long position(Shape shape, int item, int row, int col) {
  return shape.offset + item * shape.batch_step + row * shape.row_step + col * shape.col_step;
}
