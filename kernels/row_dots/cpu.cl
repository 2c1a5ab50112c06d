// The dot product of each row of A with the same row of B, for CPUs. Vectors run along the rows
// where both matrices do, and otherwise down the columns.
//
// A work-item owns a share of the sweep. The -D options are those of common/element.cl.

#include "abi/row_dots.h"
#include "common/gather.cl"
#include "common/prefetch.cl"
#include "common/sweep.cl"

#define AHEAD (2048 / (int)sizeof(stored))

// Both are one column, without gaps, of at least WIDTH elements.
INLINE element dot_of_columns(Matrix a, Matrix b) {
  element_v sum = zero_v();
  int left = a.rows;
  NO_UNROLL for (; left >= WIDTH; left -= WIDTH) {
    prefetch_line(a.origin + AHEAD);
    prefetch_line(b.origin + AHEAD);
    sum = multiply_add_v(read_whole_v(a, 0, 0), read_whole_v(b, 0, 0), sum);
    a.origin += WIDTH * PARTS;
    b.origin += WIDTH * PARTS;
  }
  if (left > 0) {  // the last vector starts early
    const int repeated = WIDTH - left;
    sum =
        choose_v(lane_indices() < (REAL_BITS)repeated, sum,
                 multiply_add_v(read_whole_v(a, -repeated, 0), read_whole_v(b, -repeated, 0), sum));
  }
  return sum_of_lanes(sum);
}

// At most ROW_DOTS_VECTORS vectors of rows.
INLINE void dots_down_columns(Matrix a, Matrix b, Matrix dots) {
  element_v sums[ROW_DOTS_VECTORS];
  const int vectors = divide_up(a.rows, WIDTH);
  for (int i = 0; i < vectors; ++i) sums[i] = zero_v();
  for (int col = 0; col < a.cols; ++col) {
    NO_UNROLL for (int i = 0; i < vectors; ++i) {
      prefetch_line(address_of(a, i * WIDTH, col + 1));
      prefetch_line(address_of(b, i * WIDTH, col + 1));
      sums[i] = multiply_add_v(gather_v(a, i * WIDTH, col), gather_v(b, i * WIDTH, col), sums[i]);
    }
  }
  for (int i = 0; i < vectors; ++i) write_v(dots, i * WIDTH, 0, sums[i]);
}

KERNEL row_dots_cpu(ROW_DOTS_PARAMETERS) {
  const Share share = share_of(sweep, dots_shape);
  const int rows = share.row_end - share.row, cols = a_shape.cols;
  for (int item = share.item; item < share.item_end; ++item) {
    const Matrix a = block(OPEN(a, item), share.row, 0, rows, cols);
    const Matrix b = block(OPEN(b, item), share.row, 0, rows, cols);
    const Matrix dots = block(OPEN(dots, item), share.row, 0, rows, 1);
    if (a.col_step != 1 || b.col_step != 1 || cols < WIDTH) {
      dots_down_columns(a, b, dots);
      continue;
    }
    for (int row = 0; row < rows; ++row) {
      write(dots, row, 0,
            dot_of_columns(transposed(block(a, row, 0, 1, cols)),
                           transposed(block(b, row, 0, 1, cols))));
    }
  }
}
