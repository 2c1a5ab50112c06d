// L = I - Y·Â, summed in extended precision and rounded once. See state.cl.
// The sweep's columns stand for COLUMNS each, and a work-item owns a share of it.
//
//   COLUMNS  the columns of L that are summed together
//
// The other -D options are those of common/denormals.cl and common/element.cl.

#include "refine/state.cl"

INLINE void find_residual(Matrix y, Matrix a, Matrix scales, Matrix l, int row, int left) {
  const int n = a.rows;
  ExactSum sums[COLUMNS];
  part_v column_scales[COLUMNS];
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    sums[j].value = choose_v(lane_indices() + row == left + j, one_v(), zero_v());
    sums[j].rest = zero_v();
    column_scales[j] = two_to(exponent_at(scales, OF_COLUMNS, min(left + j, n - 1)));
  }
  for (int k = 0; k < n; ++k) {
    const element_v negated = negate_v(read_whole_v(y, row, k));
    const part_v row_scale = two_to(exponent_at(scales, OF_ROWS, k));
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      const int col = min(left + j, n - 1);
      add_exact_product(&sums[j], negated,
                        rescale(broadcast(read(a, k, col)), row_scale, column_scales[j]));
#if EMULATED
      const element_v rest =
          broadcast(conjugate_if(a.conjugate, rounded_away(address_of(a, k, col))));
      sums[j].rest =
          multiply_add_v(negated, rescale(rest, row_scale, column_scales[j]), sums[j].rest);
#endif
    }
  }
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    if (left + j < n) store_v(address_of(l, row, left + j), add_v(sums[j].value, sums[j].rest));
  }
}

// Y and L are column-major, and their columns are padded with zeros to whole vectors.
KERNEL inverse_residual(INVERSE_RESIDUAL_PARAMETERS) {
  Shape blocks = l_shape;
  blocks.cols = divide_up(l_shape.cols, COLUMNS);
  const Share share = share_of(sweep, blocks);
  for (int item = share.item; item < share.item_end; ++item) {
    if (OPEN_SCRATCH(int, ended)[item]) continue;
    for (int row = share.row; row < share.row_end; row += WIDTH) {
      for (int col = share.col; col < share.col_end; ++col) {
        find_residual(OPEN(y, item), OPEN(a, item), OPEN(scales, item), OPEN(l, item), row,
                      col * COLUMNS);
      }
    }
  }
}
