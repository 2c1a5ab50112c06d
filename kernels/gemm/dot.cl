// gemm for CPUs where C has few columns, and both A's rows and B's columns are contiguous.
// Vectors run along k, which is at least WIDTH, so A streams past once with no packing.
// A work-item owns a tile of C in each of cut.tile_items products.
//
//   ROWS  the rows of A that stream at a time
//
// The other -D options are those of common/element.cl.

#include "common/prefetch.cl"
#include "gemm/product.cl"

#define COLUMNS (PLANES == 1 ? 4 : 2)
#define FOR_SUMS(i, j, columns) \
  UNROLL for (int j = 0; j < COLUMNS; ++j) UNROLL for (int i = 0; i < ROWS; ++i) if (j < (columns))

// Adds WIDTH steps of k to the first `columns` sums of each row. Both operands have k down their
// columns, and repeat the first for those that they lack. The first `repeated` lanes add nothing.
INLINE void add_steps(element_v sums[COLUMNS][ROWS], Matrix a, Matrix b, int columns,
                      int repeated) {
  const mask_v is_repeated = lane_indices() < (REAL_BITS)repeated;
  FOR_SUMS(i, j, columns) {
    const element_v sum = multiply_add_v(read_whole_v(a, 0, i < a.cols ? i : 0),
                                         read_whole_v(b, 0, j < b.cols ? j : 0), sums[j][i]);
    sums[j][i] = repeated > 0 ? choose_v(is_repeated, sums[j][i], sum) : sum;
  }
}

INLINE void sum_rows(Matrix a, Matrix b, int columns, element_v results[COLUMNS][ROWS]) {
  element_v sums[COLUMNS][ROWS];
  FOR_SUMS(i, j, columns) sums[j][i] = zero_v();
  const int conjugates = move_conjugation(&a, &b);
  int left = b.rows;
  NO_UNROLL for (; left >= WIDTH; left -= WIDTH) {
    add_steps(sums, a, b, columns, 0);
    a.origin += WIDTH * PARTS;
    b.origin += WIDTH * PARTS;
    UNROLL for (int i = 0; i < ROWS; ++i)
        prefetch_line(address_of(a, 0, i < a.cols ? i : 0) + 1024 / sizeof(real));
  }
  if (left > 0) {  // the last vector starts early
    a.origin -= (WIDTH - left) * PARTS;
    b.origin -= (WIDTH - left) * PARTS;
    add_steps(sums, a, b, columns, WIDTH - left);
  }
  FOR_SUMS(i, j, columns) results[j][i] = conjugate_if_v(conjugates, sums[j][i]);
}

OUTLINE void multiply_rows(const Product* product, int row, int col) {
  const int k = product->a.cols;
  const Matrix a = transposed(block(product->a, row, 0, ROWS, k));
  const Matrix b = block(product->b, 0, col, k, COLUMNS);
  element_v sums[COLUMNS][ROWS];
  if (b.cols == 1) {
    sum_rows(a, b, 1, sums);
  } else if (COLUMNS == 2 || b.cols == 2) {
    sum_rows(a, b, 2, sums);
  } else {
    sum_rows(a, b, COLUMNS, sums);
  }
  NO_UNROLL for (int j = 0; j < b.cols; ++j) {
    NO_UNROLL for (int i = 0; i < a.cols; ++i) {
      finish_in_part(product, row + i, col + j, sum_of_lanes(sums[j][i]));
    }
  }
}

KERNEL gemm_dot(GEMM_PARAMETERS) {
  const Share share = share_of_products(cut, c_shape);
  for (int index = share.item; index < share.item_end; ++index) {
    const Product product = OPEN_PRODUCT(index);
    for (int row = share.row; row < share.row_end; row += ROWS) {
      for (int col = share.col; col < share.col_end; col += COLUMNS) {
        if (meets_region(region_of(&product), row, col, ROWS, COLUMNS)) {
          multiply_rows(&product, row, col);
        }
      }
    }
  }
}
