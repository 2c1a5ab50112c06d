// Newton's iteration for an inverse: Y gains the correction D = (I - Y·Â)·Y. Â is the matrix as the
// elimination scaled it, so that nothing here leaves the type's range, and X is Y scaled back.
//
// To first order D is Y's error, so each round measures one iterate and makes the next. An iterate
// replaces X only when its error has been seen to be under half of the last one's. The host
// enqueues a fixed number of rounds, and these kernels skip a matrix whose iteration has ended.
#pragma once

#include "abi/refine.h"
#include "common/matrix.cl"
#include "common/sweep.cl"
#include "elimination/numbers.cl"

typedef struct {
  part error;
  int accepted;  // the latest iterate should become X
} NewtonState;
STATIC_ASSERT(newton_state_fits, sizeof(NewtonState) <= NEWTON_STATE_BYTES);

enum { OF_ROWS, OF_COLUMNS };

// As exponents whose negations are in range too.
INLINE mask_v scale_exponents(element_v scales) {
  return clamp(exponent_in(real_part_v(scales)), (mask_v)LEAST_EXPONENT, (mask_v)-LEAST_EXPONENT);
}
// WIDTH of them from `index` on, or that one in every lane.
INLINE mask_v exponents_from(Matrix scales, int which, int index) {
  return scales.rows == 0 ? (mask_v)0 : scale_exponents(read_v(scales, index, which));
}
INLINE mask_v exponent_at(Matrix scales, int which, int index) {
  return scales.rows == 0 ? (mask_v)0 : scale_exponents(broadcast(read(scales, index, which)));
}
