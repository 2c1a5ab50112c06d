// Sets the diagonal of A to one value and the rest to another, each given as its parts' bits.
// A work-item owns a share of the sweep. PRECISION and COMPLEX are as in common/element.cl.

#include "copy/parts.cl"

INLINE void set_parts(__global bits* parts, ElementBits value) {
  parts[0] = (bits)value.re;
  if (COMPLEX) parts[1] = (bits)value.im;
}

INLINE void fill_rows(__global bits* column, long step, Share share, ElementBits value) {
  for (long row = share.row; row < share.row_end; ++row)
    set_parts(column + row * step * PARTS, value);
}

KERNEL fill(FILL_PARAMETERS) {
  const Share share = share_of(sweep, a_shape);
  const long step = a_shape.row_step;
  for (int item = share.item; item < share.item_end; ++item) {
    for (int col = share.col; col < share.col_end; ++col) {
      __global bits* column = a_buffer + position(a_shape, item, 0, col) * PARTS;
      if (step == 1) {
        fill_rows(column, 1, share, values.elsewhere);  // a constant step lets a CPU use vectors
      } else {
        fill_rows(column, step, share, values.elsewhere);
      }
      if (share.row <= col && col < share.row_end)
        set_parts(column + col * step * PARTS, values.diagonal);
    }
  }
}
