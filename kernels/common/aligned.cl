// Whole-vector accesses for GPUs.
#pragma once

#include "common/element.cl"

// Whether an element has the same bits in a buffer as in a register.
#define STORED_AS_COMPUTED (!IS_WIDENED && !EMULATED)

// vload and vstore promise so little alignment that NVIDIA splits them into scalars.
enum { CASTS_TO_VECTORS = STORED_AS_COMPUTED && WIDTH > 1 };

// Whether the functions below may be used at `address`, and at any multiple of `step` from it.
INLINE bool is_aligned(const __global stored* address, long step) {
  return !CASTS_TO_VECTORS || ((size_t)address | step * sizeof(element)) % sizeof(real_v) == 0;
}

typedef union {
  real_v vector[PLANES];
  element lane[WIDTH];
} Interleaved;

INLINE element_v load_aligned_v(const __global stored* address) {
  if (!CASTS_TO_VECTORS) return load_v(address);
  Interleaved from;
  UNROLL for (int p = 0; p < PLANES; ++p) from.vector[p] = ((const __global real_v*)address)[p];
  Planes_v to;
  UNROLL for (int lane = 0; lane < WIDTH; ++lane) set_lane(&to, lane, from.lane[lane]);
  return to.whole;
}

INLINE void store_aligned_v(__global stored* address, element_v x) {
  if (!CASTS_TO_VECTORS) {
    store_v(address, x);
    return;
  }
  const Planes_v from = {x};
  Interleaved to;
  UNROLL for (int lane = 0; lane < WIDTH; ++lane) to.lane[lane] = get_lane(&from, lane);
  UNROLL for (int p = 0; p < PLANES; ++p)((__global real_v*)address)[p] = to.vector[p];
}
