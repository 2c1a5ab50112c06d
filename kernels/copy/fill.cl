// Sets the diagonal of A to one value and the rest to another, each given as its parts' bits.
// A work-item owns a share of the sweep. PRECISION and COMPLEX are as in common/element.cl.

#include "copy/parts.cl"

KERNEL fill(__global bits* a, Shape shape, ulong2 diagonal, ulong2 elsewhere, Sweep sweep) {
  const Share share = share_of(sweep, shape);
  for (int item = share.item; item < share.item_end; ++item) {
    for (int col = share.col; col < share.col_end; ++col) {
      for (int row = share.row; row < share.row_end; ++row) {
        const ulong2 value = row == col ? diagonal : elsewhere;
        __global bits* parts = a + position(shape, item, row, col) * PARTS;
        parts[0] = (bits)value.x;
        if (COMPLEX) parts[1] = (bits)value.y;
      }
    }
  }
}
