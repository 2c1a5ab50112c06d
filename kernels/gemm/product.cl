// What every gemm kernel shares: the split of k, and the way from a sum to C.
//
// Each matrix of the batch has cut.parts products, over consecutive ranges of k. With more than
// one, they leave plain sums in scratch memory, and sum_parts.cl finishes C.
//
// A product may compute only a triangle of C. A kernel then skips the tiles outside it, and ends
// those that are not plainly inside with finish_in_part, which also writes the mirror image.
#pragma once

#include "abi/gemm.h"
#include "common/coverage.cl"
#include "common/epilogue.cl"
#include "common/matrix.cl"
#include "common/sweep.cl"

typedef struct {
  Matrix a, b, c;
  Epilogue epilogue;
  GemmPart computed;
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
  product.computed = cut.computed;
  product.is_part = cut.parts > 1;
  product.sums = sums + (long)index * c.rows * c.cols;
  return product;
}

// For kernels that only finish C, from sums that others have made.
INLINE Product open_result(Matrix c, coefficient alpha, coefficient beta, GemmPart computed) {
  const GemmCut unsplit = {.parts = 1, .computed = computed};
  return open_product(c, c, c, alpha, beta, unsplit, 0, 0);
}

INLINE Region region_of(const Product* product) { return product->computed.coverage.region; }

// Whether a block is all computed, and has no element on a triangle's diagonal.
INLINE bool is_inside(const Product* product, int row, int col, int rows, int cols) {
  const Region region = region_of(product);
  return region == whole || (region == upper ? row + rows <= col : col + cols <= row);
}

// Whether a block is finished just as if all of C were computed.
INLINE bool is_plain(const Product* product, int row, int col, int rows, int cols) {
  return is_inside(product, row, col, rows, cols) && product->computed.mirror == no_mirror;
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

// By comparisons: on a GPU, an index that varies would put the vector in memory.
INLINE element pick_lane(element_v x, int lane) {
  const Planes_v lanes = {x};
  element picked = get_lane(&lanes, 0);
  UNROLL for (int i = 1; i < WIDTH; ++i) picked = choose(i == lane, get_lane(&lanes, i), picked);
  return picked;
}

// As `finish`, for the element and its mirror image. One outside the computed part is dropped.
INLINE void finish_in_part(const Product* product, int row, int col, element sum) {
  if (!meets_region(region_of(product), row, col, 1, 1)) return;
  if (product->is_part) {
    finish(product, row, col, sum);
    return;
  }
  const Mirror mirror = product->computed.mirror;
  const bool is_real = COMPLEX && row == col && product->computed.coverage.real_diagonal;
  if (is_real || (COMPLEX && row == col && mirror == mirror_adjoint))
    sum = from_part(real_part(sum));
  __global stored* target = address_of(product->c, row, col);
  // Intel's sub-group tiles spill with the second form, and NVIDIA's local tiles with the first.
#if WIDTH == 1
  NO_UNROLL for (int left = mirror != no_mirror && row != col ? 2 : 1; left > 0; --left) {
#else
  UNROLL for (int turn = 0; turn < 2; ++turn) {
    if (turn == 1 && (mirror == no_mirror || row == col)) break;
#endif
    const element old = product->epilogue.reads_old ? load(target) : sum;
    const element result =
        blend(&product->epilogue, sum, is_real ? from_part(real_part(old)) : old);
    store(target, is_real ? from_part(real_part(result)) : result);
    target = address_of(product->c, col, row);
    sum = conjugate_if(mirror == mirror_adjoint, sum);
  }
}

// The same for WIDTH rows of one column. Whatever lies outside C is dropped too.
INLINE void finish_in_part_v(const Product* product, int row, int col, element_v sum) {
  if (col >= product->c.cols) return;
  NO_UNROLL for (int i = 0; i < min(WIDTH, product->c.rows - row); ++i) {
    finish_in_part(product, row + i, col, pick_lane(sum, i));
  }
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
