// What every gemm kernel shares: its parameters, the split of k, and the epilogue.
//
// Each matrix of the batch has cut.parts products, over consecutive ranges of k. With more than
// one, they leave plain sums in scratch memory, and sum_parts.cl finishes C.
#pragma once

#include "common/matrix.cl"
#include "common/sweep.cl"

// Mirrors plan::GemmCut. Each kernel says what it means by a tile.
typedef struct {
  int tile_rows, tile_cols, tile_items, parts, part_depth;
  int block_rows, block_depth, packs_a, packs_b;  // for cpu.cl
} Cut;

typedef struct {
  Matrix a, b, c;
  element alpha, beta;
  bool reads_c, is_part;
  __global element* sums;  // column-major and tight
} Product;

#define PRODUCT_PARAMETERS                                                                    \
  INPUT(a), INPUT(b), OUTPUT(c), coefficient alpha, coefficient beta, Cut cut, SCRATCH(sums), \
      SCRATCH(workspace)

#define PRODUCT_COUNT (c_shape.batch * cut.parts)

#define OPEN_PRODUCT(index)                                                \
  open_product(OPEN(a, (index) / cut.parts), OPEN(b, (index) / cut.parts), \
               OPEN(c, (index) / cut.parts), alpha, beta, cut, OPEN_SCRATCH(element, sums), index)

INLINE Product open_product(Matrix a, Matrix b, Matrix c, coefficient alpha, coefficient beta,
                            Cut cut, __global element* sums, int index) {
  const int first = index % cut.parts * cut.part_depth;
  Product product;
  product.a = block(a, 0, first, a.rows, cut.part_depth);
  product.b = block(b, first, 0, cut.part_depth, b.cols);
  product.c = c;
  product.alpha = from_coefficient(alpha);
  product.beta = from_coefficient(beta);
  product.reads_c = !is_zero(product.beta);
  product.is_part = cut.parts > 1;
  product.sums = sums + (long)index * c.rows * c.cols;
  return product;
}

// For kernels whose work-items each own a tile. Its items count products.
INLINE Share share_of_products(Cut cut, Shape c) {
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

INLINE element_v blend(const Product* product, element_v sum, element_v old) {
  const element_v scaled = multiply_v(broadcast(product->alpha), sum);
  return product->reads_c ? multiply_add_v(broadcast(product->beta), old, scaled) : scaled;
}

INLINE void finish_whole_v(const Product* product, int row, int col, element_v sum) {
  __global stored* target = address_of(product->c, row, col);
  store_v(target, blend(product, sum, product->reads_c ? load_v(target) : sum));
}

// C = alpha·sum + beta·C for one element, which lies inside C.
INLINE void finish(const Product* product, int row, int col, element sum) {
  const Matrix c = product->c;
  if (product->is_part) {
    product->sums[(long)col * c.rows + row] = sum;
    return;
  }
  const element scaled = multiply(product->alpha, sum);
  __global stored* target = address_of(c, row, col);
  store(target, product->reads_c ? multiply_add(product->beta, load(target), scaled) : scaled);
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
    write_v(c, row, col, blend(product, sum, product->reads_c ? read_v(c, row, col) : sum));
  }
}
