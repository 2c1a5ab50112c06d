// The rows of one column that lie in a region.
#pragma once

#include "abi/coverage.h"
#include "common/macros.cl"

// Of the rows from `row` to `end`: the first, and the end, of those in the region.
INLINE int first_row_in(Region region, int col, int row, int end) {
  return region == lower ? clamp(col, row, end) : row;
}
INLINE int end_row_in(Region region, int col, int row, int end) {
  return region == upper ? clamp(col + 1, row, end) : end;
}

// Whether any element of a block lies in the region.
INLINE bool meets_region(Region region, int row, int col, int rows, int cols) {
  return region == whole || (region == upper ? row < col + cols : col < row + rows);
}
