// What an inversion keeps for each matrix beside its elements. Sized by host/plan/invert.cpp.
// LEDGER is the address space that it lies in.
#pragma once

#include "invert/masks.cl"

// Single elements of a vector that lies in memory. A vector of one is taken whole, because
// Mesa 22.3 finds every plane of a complex float at the first one's address.
#define DEFINE_LANE_ACCESS(name, space)                                       \
  INLINE element name##_get(const space element_v* vector, uint lane) {       \
    if (WIDTH == 1) return first_element(*vector);                            \
    Planes x;                                                                 \
    UNROLL for (int p = 0; p < PLANES; ++p) {                                 \
      x.plane[p] = ((const space real*)vector)[p * WIDTH + lane];             \
    }                                                                         \
    return x.whole;                                                           \
  }                                                                           \
  INLINE void name##_set(space element_v* vector, uint lane, element value) { \
    if (WIDTH == 1) {                                                         \
      *vector = broadcast(value);                                             \
      return;                                                                 \
    }                                                                         \
    const Planes x = {value};                                                 \
    UNROLL for (int p = 0; p < PLANES; ++p) {                                 \
      ((space real*)vector)[p * WIDTH + lane] = x.plane[p];                   \
    }                                                                         \
  }
DEFINE_LANE_ACCESS(ledger_lane, LEDGER)

// Each is a vector of n elements. The norms are those of the columns.
enum {
  ROW_SCALE,
  COLUMN_SCALE,
  PIVOT_SIZE,
  A_NORM,
  SCALED_A_NORM,
  X_NORM,
  SCALED_X_NORM,
  PROBE,
  IMAGE,
  DEFECT,
  LEDGER_VECTORS
};

typedef struct {
  part measured;  // the largest error that a probe has found
  int rounds, settled, singular;
  int magnification;  // for a solve: the bits of a float, which order as integers do
} Progress;

typedef struct {
  LEDGER element_v* vectors;
  int n, length;        // `length` is n rounded up to whole slivers
  LEDGER int* pivots;   // step k swapped rows k and pivots[k]
  LEDGER int* origins;  // the row of A that is now row k
  LEDGER Progress* progress;
} Ledger;

INLINE Ledger open_ledger(LEDGER char* memory, int n) {
  Ledger ledger;
  ledger.n = n;
  ledger.length = divide_up(n, VECTORS * WIDTH) * VECTORS * WIDTH;
  ledger.vectors = (LEDGER element_v*)memory;
  ledger.pivots = (LEDGER int*)(ledger.vectors + LEDGER_VECTORS * (ledger.length / WIDTH));
  ledger.origins = ledger.pivots + ledger.length;
  ledger.progress = (LEDGER Progress*)(ledger.origins + ledger.length);
  return ledger;
}

// The WIDTH entries around `index`.
INLINE LEDGER element_v* entries(Ledger ledger, int vector, uint index) {
  return ledger.vectors + (vector * (uint)ledger.length + index) / WIDTH;
}

INLINE element entry(Ledger ledger, int vector, uint index) {
  return ledger_lane_get(entries(ledger, vector, index), index % WIDTH);
}

INLINE void set_entry(Ledger ledger, int vector, uint index, element value) {
  ledger_lane_set(entries(ledger, vector, index), index % WIDTH, value);
}

INLINE part real_entry(Ledger ledger, int vector, int index) {
  return real_part(entry(ledger, vector, index));
}

INLINE part_v real_entries(Ledger ledger, int vector, int index) {
  return real_part_v(*entries(ledger, vector, index));
}
