// C = alpha·A·B + beta·C, given the product of the plain pairs that split.cl made of A and Bᵀ.
// Where a row and a column span too much for plain pairs, or are not finite, their sum is made
// again here with an exponent for each element. See rows.cl.
//
// A work-item owns a share of the sweep. The columns of `sums` are padded to whole vectors.
// The -D options are those of common/element.cl.

#include "emulated/rows.cl"
#include "gemm/product.cl"

INLINE bool is_any_above(mask_v values, int limit) {
#if WIDTH == 1
  return values > limit;
#else
  return any(values > limit);
#endif
}

INLINE element_v scaled_back(Matrix sums, int row, int col, mask_v exponent) {
  const raw_element_v sum = raw_element_load_v(address_of(sums, row, col));
  return from_parts_v(normalised_v(pair_from_bits_v(sum.re), exponent, 0),
                      normalised_v(pair_from_bits_v(sum.im), exponent, 0));
}

INLINE element_v whole_range_sum(Matrix a, Matrix b, int row, int col) {
  element_v sum = zero_v();
  for (int p = 0; p < a.cols; ++p) {
    sum = multiply_add_v(read_v(a, row, p), broadcast(read(b, p, col)), sum);
  }
  return sum;
}

KERNEL join_sums(JOIN_SUMS_PARAMETERS) {
  const Share share = share_of(sweep, c_shape);
  for (int item = share.item; item < share.item_end; ++item) {
    const Matrix c = OPEN(c, item);
    const Product product = open_result(c, alpha, beta, computed);
    for (int col = share.col; col < share.col_end; ++col) {
      const __global RowRanges* columns = RANGES(b_ranges, c.cols, item, col);
      const int top = ((const __global int*)&columns->top)[col % WIDTH];
      const int span = ((const __global int*)&columns->span)[col % WIDTH];
      for (int row = share.row; row < share.row_end; row += WIDTH) {
        if (!meets_region(region_of(&product), row, col, WIDTH, 1)) continue;
        const RowRanges rows = *RANGES(a_ranges, c.rows, item, row);
        element_v x = scaled_back(OPEN(sums, item), row, col, rows.top + top - 2 * PEAK);
        if (is_any_above(rows.span + span, TERM_SPAN)) {
          x = whole_range_sum(OPEN(a, item), OPEN(b, item), row, col);
        }
        if (is_plain(&product, row, col, WIDTH, 1)) {
          finish_v(&product, row, col, x);
        } else {
          finish_in_part_v(&product, row, col, x);
        }
      }
    }
  }
}
