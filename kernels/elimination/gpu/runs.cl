// Elements that pass through local memory four reals at a time. Each plane of a run lies apart.
#pragma once

#include "common/element.cl"

typedef JOIN(REAL, 4) real4;

// A zero that seems to change from turn to turn. Without it, a compiler works out every address
// before the loop, and they fill the registers.
INLINE int zero_in_turn(uint turn) { return turn / 256; }

#define QUADS(count) ((count)*PLANES / 4)

// `count` is a constant, and a multiple of 4.
INLINE void store_run(__local real4* run, int count, const element values[]) {
  UNROLL for (int j = 0; j < count; j += 4) {
    const Planes x = {values[j]}, y = {values[j + 1]}, z = {values[j + 2]}, w = {values[j + 3]};
    UNROLL for (int p = 0; p < PLANES; ++p) {
      run[j / 4 * PLANES + p] = (real4)(x.plane[p], y.plane[p], z.plane[p], w.plane[p]);
    }
  }
}

// The four elements from `first`, which is a multiple of 4.
INLINE void load_four(const __local real4* run, int first, element four[4]) {
  Planes x, y, z, w;
  UNROLL for (int p = 0; p < PLANES; ++p) {
    const real4 held = run[first / 4 * PLANES + p];
    x.plane[p] = held.x, y.plane[p] = held.y, z.plane[p] = held.z, w.plane[p] = held.w;
  }
  four[0] = x.whole, four[1] = y.whole, four[2] = z.whole, four[3] = w.whole;
}

INLINE void store_in_run(__local real4* run, uint index, element value) {
  const Planes x = {value};
  UNROLL for (int p = 0; p < PLANES; ++p) {
    ((__local real*)run)[(index / 4 * PLANES + p) * 4 + index % 4] = x.plane[p];
  }
}
