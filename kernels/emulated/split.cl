// Turns each row of A into scaled plain pairs of floats, and records its range: see rows.cl.
// A work-item owns WIDTH whole rows at a time. The columns of `pairs` are padded to whole vectors.
// The -D options are those of common/element.cl.

#include "common/sweep.cl"
#include "emulated/rows.cl"

INLINE void widen_range(mask_v* top, mask_v* bottom, part_v x) {
  *top = max(*top, exponent_of_v(x));
  *bottom = part_is_zero_v(x) ? *bottom : min(*bottom, exponent_of_v(x));
}

INLINE RowRanges measure_rows(Matrix a, int row) {
  mask_v top = ZERO_EXPONENT, bottom = SPECIAL_EXPONENT;
  for (int col = 0; col < a.cols; ++col) {
    const element_v x = read_v(a, row, col);
    widen_range(&top, &bottom, real_part_v(x));
    if (COMPLEX) widen_range(&top, &bottom, imaginary_part_v(x));
  }
  const mask_v span = max(top - bottom, (mask_v)0);
  const mask_v fits = (span <= ROW_SPAN) & (top < SPECIAL_EXPONENT);
  const RowRanges ranges = {top, fits ? span : (mask_v)(TERM_SPAN + 1)};
  return ranges;
}

KERNEL split_rows(SPLIT_ROWS_PARAMETERS) {
  Shape rows = a_shape;
  rows.cols = 1;
  const Share share = share_of(sweep, rows);
  for (int item = share.item; item < share.item_end; ++item) {
    const Matrix a = OPEN(a, item), pairs = OPEN(pairs, item);
    for (int row = share.row; row < share.row_end; row += WIDTH) {
      const RowRanges ranges = measure_rows(a, row);
      *RANGES(ranges, a.rows, item, row) = ranges;
      for (int col = 0; col < a.cols; ++col) {
        const element_v x = read_v(a, row, col);
        raw_element_store_v(address_of(pairs, row, col),
                            pair_to_bits_v(digits_at_v(real_part_v(x), ranges.top - PEAK)),
                            pair_to_bits_v(digits_at_v(imaginary_part_v(x), ranges.top - PEAK)));
      }
    }
  }
}
