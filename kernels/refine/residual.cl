// L = I - Y·A, summed in extended precision and rounded once. See course.cl.
// The sweep's columns stand for COLUMNS each, and a work-item owns a share of it.
//
//   COLUMNS  the columns of L that are summed together
//
// The other -D options are those of common/denormals.cl and common/element.cl.

#include "common/exact_sum.cl"
#include "refine/course.cl"

#if EMULATED

// The last few of a stored number's 53 bits, which loading it rounds away.
INLINE part bits_rounded_away(raw bits) {
  const part kept = part_from_raw(bits);
  const float units = (int)(bits - part_to_raw(kept));
  const int unit = max((int)(bits >> 52) & 0x7ff, 1) - 1075;
  return normalised(pair_of(kept.digits.high < 0 ? -units : units, 0), unit, 0);
}

INLINE element rounded_away(Matrix a, int row, int col) {
  const raw_element x = raw_element_load(address_of(a, row, col));
  return conjugate_if(a.conjugate, from_parts(bits_rounded_away(x.re), bits_rounded_away(x.im)));
}

#endif

INLINE void find_residual(Matrix y, Matrix a, Matrix l, int row, int left) {
  const int n = a.rows;
  ExactSum sums[COLUMNS];
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    sums[j].value = choose_v(lane_indices() + row == left + j, one_v(), zero_v());
    sums[j].rest = zero_v();
  }
  for (int k = 0; k < n; ++k) {
    const element_v negated = negate_v(read_whole_v(y, row, k));
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      const int col = min(left + j, n - 1);
      add_exact_product(&sums[j], negated, broadcast(read(a, k, col)));
#if EMULATED
      sums[j].rest = multiply_add_v(negated, broadcast(rounded_away(a, k, col)), sums[j].rest);
#endif
    }
  }
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    if (left + j < n) store_v(address_of(l, row, left + j), add_v(sums[j].value, sums[j].rest));
  }
}

// Y and L are column-major, and their columns are padded with zeros to whole vectors.
KERNEL inverse_residual(INPUT(y), INPUT(a), OUTPUT(l), SCRATCH(courses), Sweep sweep) {
  Shape blocks = l_shape;
  blocks.cols = divide_up(l_shape.cols, COLUMNS);
  const Share share = share_of(sweep, blocks);
  for (int item = share.item; item < share.item_end; ++item) {
    if (OPEN_SCRATCH(Course, courses)[item].ended) continue;
    for (int row = share.row; row < share.row_end; row += WIDTH) {
      for (int col = share.col; col < share.col_end; ++col) {
        find_residual(OPEN(y, item), OPEN(a, item), OPEN(l, item), row, col * COLUMNS);
      }
    }
  }
}
