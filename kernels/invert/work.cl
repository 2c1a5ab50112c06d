// The matrix that a blocked elimination works in: an inversion's output, or a solve's scratch.
#pragma once

#include "common/matrix.cl"

// The host promises both of these. Saying so lets the compiler drop the other paths.
INLINE Matrix as_work(Matrix m) {
  m.row_step = 1;
  m.conjugate = false;
  return m;
}

typedef Matrix Work;
INLINE element_v work_v(Work work, int row, int col) { return read_v(work, row, col); }
INLINE void set_work_v(Work work, int row, int col, element_v x) { write_v(work, row, col, x); }
