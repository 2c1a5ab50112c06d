// Where an element of a batch of matrices lies in its buffer, counted in elements.
#pragma once

#include "common/macros.cl"

INLINE long position(Shape shape, int item, int row, int col) {
  return shape.offset + item * shape.batch_step + row * shape.row_step + col * shape.col_step;
}
