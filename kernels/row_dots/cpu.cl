// The dot product of each row of A with the same row of B, for CPUs. Vectors run along the rows
// where both matrices do, and otherwise down the columns.
//
// A work-item owns a share of the sweep. The -D options are those of common/element.cl.

#include "abi/row_dots.h"
#include "common/gather.cl"
#include "common/sweep.cl"

// Rows or columns that stream from memory side by side, which is quicker than one at a time.
#define STREAMS (PLANES == 1 ? 4 : 1)
#define FOR_STREAMS(j, streams) UNROLL for (int j = 0; j < STREAMS; ++j) if (j < (streams))

// Takes the rows `row`, `row + spacing` and so on. They have no gaps, and at least WIDTH elements.
INLINE void dots_along_rows(Matrix a, Matrix b, Matrix dots, int row, int spacing, int streams) {
  a = transposed(block(a, row, 0, a.rows, a.cols));
  b = transposed(block(b, row, 0, b.rows, b.cols));
  a.row_step = b.row_step = 1;
  a.col_step *= spacing;
  b.col_step *= spacing;
  element_v sums[STREAMS];
  FOR_STREAMS(j, streams) sums[j] = zero_v();
  int left = a.rows;
  NO_UNROLL for (; left >= WIDTH; left -= WIDTH) {
    FOR_STREAMS(j, streams) {
      sums[j] = multiply_add_v(read_whole_v(a, 0, j), read_whole_v(b, 0, j), sums[j]);
    }
    a.origin += WIDTH * PARTS;
    b.origin += WIDTH * PARTS;
  }
  const int repeated = WIDTH - left;  // the last vector starts early
  FOR_STREAMS(j, streams) {
    const element_v all =
        multiply_add_v(read_whole_v(a, -repeated, j), read_whole_v(b, -repeated, j), sums[j]);
    write(dots, row + j * spacing, 0,
          sum_of_lanes(choose_v(lane_indices() < (REAL_BITS)repeated, sums[j], all)));
  }
}

// Adds `columns` columns, from `col` on, to the sums from `first` to `end`.
INLINE void add_columns(element_v* sums, int first, int end, Matrix a, Matrix b, int col,
                        int columns, bool are_whole) {
  NO_UNROLL for (int i = first; i < end; ++i) {
    element_v sum = sums[i];
    FOR_STREAMS(j, columns) {
      const int row = i * WIDTH;
      sum = are_whole
                ? multiply_add_v(read_whole_v(a, row, col + j), read_whole_v(b, row, col + j), sum)
                : multiply_add_v(gather_v(a, row, col + j), gather_v(b, row, col + j), sum);
    }
    sums[i] = sum;
  }
}

// At most ROW_DOTS_VECTORS vectors of rows.
INLINE void dots_down_columns(Matrix a, Matrix b, Matrix dots) {
  element_v sums[ROW_DOTS_VECTORS];
  const int vectors = divide_up(a.rows, WIDTH);
  const int whole = STREAMS > 1 && a.row_step == 1 && b.row_step == 1 ? a.rows / WIDTH : 0;
  for (int i = 0; i < vectors; ++i) sums[i] = zero_v();
  NO_UNROLL for (int col = 0; col < a.cols; ++col) {
    const bool is_streamed = col < a.cols / STREAMS * STREAMS;
    if (is_streamed && col % STREAMS == 0) add_columns(sums, 0, whole, a, b, col, STREAMS, true);
    add_columns(sums, is_streamed ? whole : 0, vectors, a, b, col, 1, false);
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
    const int spacing = rows / STREAMS;
    for (int row = 0; row < spacing; ++row) dots_along_rows(a, b, dots, row, spacing, STREAMS);
    for (int row = spacing * STREAMS; STREAMS > 1 && row < rows; ++row)
      dots_along_rows(a, b, dots, row, 0, 1);
  }
}
