// What every gemm kernel shares: the split of k, and the way from a sum to C.
//
// Each matrix of the batch has cut.parts products, over consecutive ranges of k. With more than
// one, they leave plain sums in scratch memory, and sum_parts.cl finishes C.
#pragma once

#include "abi/gemm.h"
#include "common/epilogue.cl"
#include "common/matrix.cl"
#include "common/sweep.cl"

typedef struct {
  Matrix a, b, c;
  Epilogue epilogue;
  bool is_part;
  __global element* sums;  // column-major and tight
} Product;

#define PRODUCT_COUNT (c_shape.batch * cut.parts)

#define OPEN_PRODUCT(index)                                                \
  open_product(OPEN(a, (index) / cut.parts), OPEN(b, (index) / cut.parts), \
               OPEN(c, (index) / cut.parts), alpha, beta, cut, OPEN_SCRATCH(element, sums), index)

INLINE Product open_product(Matrix a, Matrix b, Matrix c, coefficient alpha, coefficient beta,
                            GemmCut cut, __global element* sums, int index) {
  const int first = index % cut.parts * cut.part_depth;
  Product product;
  product.a = block(a, 0, first, a.rows, cut.part_depth);
  product.b = block(b, first, 0, cut.part_depth, b.cols);
  product.c = c;
  product.epilogue = open_epilogue(alpha, beta);
  product.is_part = cut.parts > 1;
  product.sums = sums + (long)index * c.rows * c.cols;
  return product;
}

// For kernels whose work-items each own a tile. Its items count products.
INLINE Share share_of_products(GemmCut cut, Shape c) {
  const Sweep sweep = {cut.tile_rows, cut.tile_cols, cut.tile_items};
  c.batch *= cut.parts;
  return share_of(sweep, c);
}

// Spares an inner loop the conjugation of one factor, since x·ȳ is the conjugate of x̄·y.
// Gives whether the sums must then be conjugated.
INLINE int move_conjugation(Matrix* from, Matrix* to) {
  const int conjugates = from->conjugate != 0;
  to->conjugate = (to->conjugate != 0) != conjugates;
  from->conjugate = 0;
  return conjugates;
}

// Whether `rows` rows from `row` on may be finished with finish_whole_v.
INLINE bool can_finish_whole(const Product* product, int row, int rows) {
  return !product->is_part && is_whole(product->c, row, rows);
}

INLINE void finish_whole_v(const Product* product, int row, int col, element_v sum) {
  __global stored* target = address_of(product->c, row, col);
  store_v(target,
          blend_v(&product->epilogue, sum, product->epilogue.reads_old ? load_v(target) : sum));
}

// C = alpha·sum + beta·C for one element, which lies inside C.
INLINE void finish(const Product* product, int row, int col, element sum) {
  const Matrix c = product->c;
  if (product->is_part) {
    product->sums[(long)col * c.rows + row] = sum;
    return;
  }
  __global stored* target = address_of(c, row, col);
  store(target, blend(&product->epilogue, sum, product->epilogue.reads_old ? load(target) : sum));
}

// C = alpha·sum + beta·C for WIDTH rows of one column. Whatever lies outside C is dropped.
INLINE void finish_v(const Product* product, int row, int col, element_v sum) {
  const Matrix c = product->c;
  if (col >= c.cols) return;
  if (product->is_part) {
    const Planes_v lanes = {sum};
    NO_UNROLL for (int i = 0; i < min(WIDTH, c.rows - row); ++i) {
      product->sums[(long)col * c.rows + row + i] = get_lane(&lanes, i);
    }
  } else {
    const element_v old = product->epilogue.reads_old ? read_v(c, row, col) : sum;
    write_v(c, row, col, blend_v(&product->epilogue, sum, old));
  }
}
