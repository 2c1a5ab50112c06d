// Reading a vector in any layout without a loop or private memory.
#pragma once

#include "common/matrix.cl"

// `count` elements that lie `step` elements apart. The remaining lanes repeat the last one.
INLINE element_v load_apart_v(const __global stored* first, long step, int count) {
  if (WIDTH == 1 || (step == 1 && count >= WIDTH)) return load_v(first);
  Planes_v lanes;
  UNROLL for (int i = 0; i < WIDTH; ++i) {
    set_lane(&lanes, i, load(first));
    first += i + 1 < count ? step * PARTS : 0;
  }
  return lanes.whole;
}

// Rows past the edge repeat the last one.
INLINE element_v gather_v(Matrix m, int row, int col) {
  return conjugate_if_v(m.conjugate,
                        load_apart_v(address_of(m, row, col), m.row_step, m.rows - row));
}
