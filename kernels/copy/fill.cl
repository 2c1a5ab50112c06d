// Sets the diagonal of A to one value and the rest to another, each given as its parts' bits.
// A work-item owns a share of the sweep. PRECISION and COMPLEX are as in common/element.cl.

#include "copy/parts.cl"

INLINE void set_parts(__global bits* parts, ulong2 value) {
  parts[0] = (bits)value.x;
  if (COMPLEX) parts[1] = (bits)value.y;
}

INLINE void fill_rows(__global bits* column, long step, Share share, ulong2 value) {
  for (long row = share.row; row < share.row_end; ++row)
    set_parts(column + row * step * PARTS, value);
}

KERNEL fill(__global bits* a, Shape shape, ulong2 diagonal, ulong2 elsewhere, Sweep sweep) {
  const Share share = share_of(sweep, shape);
  for (int item = share.item; item < share.item_end; ++item) {
    for (int col = share.col; col < share.col_end; ++col) {
      __global bits* column = a + position(shape, item, 0, col) * PARTS;
      if (shape.row_step == 1) {
        fill_rows(column, 1, share, elsewhere);  // a constant step lets a CPU use vectors
      } else {
        fill_rows(column, shape.row_step, share, elsewhere);
      }
      if (share.row <= col && col < share.row_end)
        set_parts(column + col * shape.row_step * PARTS, diagonal);
    }
  }
}
