// The output's memory, as a blocked elimination works in it.
#pragma once

#include "common/matrix.cl"

// The host promises both of these. Saying so lets the compiler drop the other paths.
INLINE Matrix as_work(Matrix m) {
  m.row_step = 1;
  m.conjugate = false;
  return m;
}
