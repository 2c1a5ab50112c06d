// gemm for tiny and batched products, on any device: no packing and no cooperation.
// A work-item owns a tile of C in each of cut.tile_items products, and sums WIDTH × WIDTH elements
// of it at a time in registers. The -D options are those of common/element.cl.

#include "common/gather.cl"
#include "gemm/product.cl"

// Few enough products to stay in cache while their squares take turns.
#define RUN 32

// Rows and columns past the edges repeat the last one.
INLINE void sum_square(Matrix a, Matrix b, element_v sums[WIDTH]) {
  const int conjugates = move_conjugation(&b, &a);
  UNROLL for (int j = 0; j < WIDTH; ++j) sums[j] = zero_v();
  NO_UNROLL for (int p = 0; p < a.cols; ++p) {
    const element_v vector = gather_v(a, 0, 0);
    UNROLL for (int j = 0; j < WIDTH; ++j) {
      sums[j] = multiply_add_v(vector, broadcast(read(b, 0, j < b.cols ? j : 0)), sums[j]);
    }
    a.origin += a.col_step * PARTS;
    b.origin += b.row_step * PARTS;
  }
  UNROLL for (int j = 0; j < WIDTH; ++j) sums[j] = conjugate_if_v(conjugates, sums[j]);
}

INLINE void finish_square(const Product* product, int row, int col, element_v sums[WIDTH]) {
  const int rows = product->c.rows - row, cols = product->c.cols - col;
  if (can_finish_whole(product, row, WIDTH)) {
    UNROLL for (int j = 0; j < WIDTH; ++j) {
      if (j == 0 || j < cols) finish_whole_v(product, row, col + j, sums[j]);
    }
    return;
  }
  UNROLL for (int j = 0; j < WIDTH; ++j) {
    if (j > 0 && j >= cols) return;
    const Planes_v lanes = {sums[j]};
    UNROLL for (int i = 0; i < WIDTH; ++i) {
      if (i > 0 && i >= rows) break;
      finish(product, row + i, col + j, get_lane(&lanes, i));
    }
  }
}

INLINE void multiply_triangle(const Product* product, Share share) {
  const int k = product->a.cols;
  for (int col = share.col; col < share.col_end; col += WIDTH) {
    for (int row = share.row; row < share.row_end; row += WIDTH) {
      if (!meets_region(region_of(product), row, col, WIDTH, WIDTH)) continue;
      const Matrix a = block(product->a, row, 0, WIDTH, k), b = block(product->b, 0, col, k, WIDTH);
      element_v sums[WIDTH];
      sum_square(a, b, sums);
      Planes_v lanes[WIDTH];  // apart from `sums`, which can then stay in registers
      UNROLL for (int j = 0; j < WIDTH; ++j) lanes[j].whole = sums[j];
      NO_UNROLL for (int at = 0; at < WIDTH * WIDTH; ++at) {
        const int i = at % WIDTH, j = at / WIDTH;
        if (i < a.rows && j < b.cols) {
          finish_in_part(product, row + i, col + j, get_lane(&lanes[j], i));
        }
      }
    }
  }
}

KERNEL gemm_small(GEMM_PARAMETERS) {
  const Share share = share_of_products(cut, c_shape);
  if (cut.computed.coverage.region != whole) {
    for (int index = share.item; index < share.item_end; ++index) {
      const Product product = OPEN_PRODUCT(index);
      multiply_triangle(&product, share);
    }
    return;
  }
  const int run = cut.parts == 1 ? RUN : 1;
  for (int index = share.item; index < share.item_end; index += run) {
    const Product first = OPEN_PRODUCT(index);
    for (int col = share.col; col < share.col_end; col += WIDTH) {
      for (int row = share.row; row < share.row_end; row += WIDTH) {
        Product product = first;
        Matrix a = block(first.a, row, 0, WIDTH, first.a.cols);
        Matrix b = block(first.b, 0, col, first.b.rows, WIDTH);
        NO_UNROLL for (int left = min(run, share.item_end - index); left > 0; --left) {
          element_v sums[WIDTH];
          sum_square(a, b, sums);
          finish_square(&product, row, col, sums);
          a.origin += a_shape.batch_step * PARTS;
          b.origin += b_shape.batch_step * PARTS;
          product.c.origin += c_shape.batch_step * PARTS;
        }
      }
    }
  }
}
