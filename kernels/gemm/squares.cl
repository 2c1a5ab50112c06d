// gemm for deep batches of small matrices on a GPU, where moving them is most of the cost.
// A work-item owns a square of WIDTH × WIDTH elements of one C, and neighbours own neighbouring
// squares, of this product or the next. So no lane idles, whatever the size. They share operands
// through the cache, with no local memory and no barriers.
//
// Every side is at least WIDTH, k is not split, all of C is computed, and A and B are contiguous in
// one direction. cut.tiles counts the squares of one product. The -D options are those of
// common/element.cl.

#include "gemm/bands.cl"
#include "gemm/product.cl"

// WIDTH steps of k of an operand that is seen as WIDTH lines by k: a vector for each step.
INLINE void read_square(Matrix m, int first, element_v square[WIDTH]) {
  if (m.row_step == 1) {
    const __global stored* corner = address_of(m, 0, first);
    UNROLL for (int p = 0; p < WIDTH; ++p) square[p] = load_v(corner + p * m.col_step * PARTS);
  } else {
    const __global stored* corner = m.origin + first * PARTS;
    UNROLL for (int i = 0; i < WIDTH; ++i) square[i] = load_v(corner + i * m.row_step * PARTS);
    transpose_tile(square);
  }
  UNROLL for (int p = 0; p < WIDTH; ++p) square[p] = conjugate_if_v(m.conjugate, square[p]);
}

// Leaves out the first `done` steps.
INLINE void multiply_squares(Matrix a, Matrix b, int first, int done, element_v sums[WIDTH]) {
  element_v columns[WIDTH], rows[WIDTH];
  read_square(a, first, columns);
  read_square(b, first, rows);
  UNROLL for (int p = 0; p < WIDTH; ++p) {
    if (p < done) continue;
    const Planes_v row = {rows[p]};
    UNROLL for (int j = 0; j < WIDTH; ++j) {
      sums[j] = multiply_add_v(columns[p], broadcast(get_lane(&row, j)), sums[j]);
    }
  }
}

// The first `top` rows and `left` columns are other work-items' to write.
INLINE void finish_square(const Product* square, int top, int left, element_v sums[WIDTH]) {
  if (top == 0 && square->c.row_step == 1) {
    UNROLL for (int j = 0; j < WIDTH; ++j) {
      if (j >= left) finish_whole_v(square, 0, j, sums[j]);
    }
    return;
  }
  UNROLL for (int j = 0; j < WIDTH; ++j) {
    if (j < left) continue;
    const Planes_v column = {sums[j]};
    UNROLL for (int i = 0; i < WIDTH; ++i) {
      if (i >= top) finish(square, i, j, get_lane(&column, i));
    }
  }
}

KERNEL gemm_squares(GEMM_PARAMETERS) {
  const uint index = group_index() * GROUP + index_in_group();
  const uint item = index / cut.tiles, square = index - item * cut.tiles;
  if (item >= c_shape.batch) return;
  // A load touches a cache line for each of its rows of A that run along k, so bands are low there.
  const uint2 own =
      WIDTH * tile_in_bands(square, divide_up(c_shape.rows, WIDTH), divide_up(c_shape.cols, WIDTH),
                            a_shape.row_step == 1 ? 8 : 4);
  const int own_row = own.x, own_col = own.y;
  // A square that would cross an edge moves back inside, so that every load is a whole vector.
  const int row = min(own_row, c_shape.rows - WIDTH), col = min(own_col, c_shape.cols - WIDTH);
  const int depth = a_shape.cols, rest = (uint)depth % WIDTH;
  const Matrix a = block(OPEN(a, item), row, 0, WIDTH, depth);
  const Matrix b = block(transposed(OPEN(b, item)), col, 0, WIDTH, depth);

  element_v sums[WIDTH];
  UNROLL for (int j = 0; j < WIDTH; ++j) sums[j] = zero_v();
  NO_UNROLL for (int first = 0; first < depth - rest; first += WIDTH) {
    multiply_squares(a, b, first, 0, sums);
  }
  if (rest > 0) multiply_squares(a, b, depth - WIDTH, WIDTH - rest, sums);

  const Matrix c = block(OPEN(c, item), row, col, WIDTH, WIDTH);
  const Product result = open_result(c, alpha, beta, cut.computed);
  finish_square(&result, own_row - row, own_col - col, sums);
}
