// Newton's iteration for an inverse: Y gains the correction D = (I - Y·A)·Y.
//
// To first order D is Y's error, so each round measures one iterate and makes the next. An iterate
// replaces X only when its error has been seen to be under half of the last one's. The host
// enqueues a fixed number of rounds, and these kernels skip a matrix whose course has ended.
#pragma once

#include "common/matrix.cl"
#include "common/sweep.cl"

// One per matrix. Sized by host/plan/refine.cpp.
typedef struct {
  part error;
  int accepted;  // the latest iterate should become X
  int ended;
} Course;
