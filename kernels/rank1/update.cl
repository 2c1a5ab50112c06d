// A += alpha·x·yᵀ, on all of A or on one triangle, in one pass down its columns.
// A work-item owns a share of the sweep. The -D options are those of common/element.cl.

#include "common/matrix.cl"
#include "common/sweep.cl"

// Mirrors plan::Region.
enum { WHOLE, UPPER, LOWER };

INLINE void update_column(Matrix a, Matrix x, element factor, int col, int row, int row_end) {
  const element_v factors = broadcast(factor);
  a.rows = x.rows = row_end;
  if (a.row_step == 1 && x.row_step == 1) {
    for (; row + WIDTH <= row_end; row += WIDTH) {
      __global stored* target = address_of(a, row, col);
      store_v(target, multiply_add_v(read_whole_v(x, row, 0), factors, load_v(target)));
    }
  }
  for (; row < row_end; ++row) {
    write(a, row, col, multiply_add(read(x, row, 0), factor, read(a, row, col)));
  }
}

KERNEL rank1_update(INPUT(x), INPUT(y), OUTPUT(a), coefficient alpha, int region, int real_diagonal,
                    Sweep sweep) {
  const Share share = share_of(sweep, a_shape);
  for (int item = share.item; item < share.item_end; ++item) {
    const Matrix x = OPEN(x, item), y = OPEN(y, item), a = OPEN(a, item);
    for (int col = share.col; col < share.col_end; ++col) {
      const int row = region == LOWER ? max(share.row, col) : share.row;
      const int row_end = region == UPPER ? min(share.row_end, col + 1) : share.row_end;
      update_column(a, x, multiply(from_coefficient(alpha), read(y, col, 0)), col, row, row_end);
      if (COMPLEX && real_diagonal && row <= col && col < row_end) {
        write(a, col, col, from_part(real_part(read(a, col, col))));
      }
    }
  }
}
