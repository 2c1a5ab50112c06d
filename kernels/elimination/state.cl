// The vectors of n entries that go with a matrix under elimination. The including file defines:
//
//   LANES_HOLD       what the WIDTH lanes of a vector stand for: one of the three below
//   STATE_IS_GLOBAL  whether the vectors lie in global memory
//   STATE            their address space
//
// With -DDEFINITE=1, a kernel is for Hermitian positive definite matrices.
//
// Every plane of a vector is a run of its own, so kernels of any WIDTH can share one state.
#pragma once

#include "abi/elimination.h"
#include "elimination/numbers.cl"

#define ROWS_OF_A_MATRIX 0
#define MATRICES_OF_A_BATCH 1
#define COLUMNS_OF_B 2

// The rows in a vector, and the lanes that each row has to itself.
#define ROW_STEP (LANES_HOLD == ROWS_OF_A_MATRIX ? WIDTH : 1)
#define MATRIX_LANES (LANES_HOLD == MATRICES_OF_A_BATCH ? WIDTH : 1)
#define PROBLEM_LANES (WIDTH / ROW_STEP)
#define PART_PLANES (PLANES / PARTS)

// A kernel that is built for one n defines it as SIDE, and then unrolls its loops over rows.
#ifdef SIDE
#define ROW_LOOP UNROLL
#define PITCH_OF(pitch) SIDE
#else
#define SIDE 0
#define ROW_LOOP NO_UNROLL
#define PITCH_OF(pitch) pitch
#endif

#ifndef DEFINITE
#define DEFINITE 0
#endif

// Emulated arithmetic is too long to unroll.
#if EMULATED
#define SHORT_LOOP NO_UNROLL
#else
#define SHORT_LOOP UNROLL
#endif

// Over the places of a matrix in local memory. Were it all unrolled, Intel's compiler would load
// every entry at once, and spill them.
#if EMULATED
#define HELD_LOOP NO_UNROLL
#elif PRECISION == 64 || COMPLEX || HELD > 16
#define HELD_LOOP _Pragma("unroll 4")
#else
#define HELD_LOOP _Pragma("unroll 8")
#endif

// Real vectors. The scaled matrix is R·A·C for the diagonal ROW_SCALE and COLUMN_SCALE.
enum {
  FIRST_ROW_SCALE,
  FIRST_COLUMN_SCALE,
  ROW_SCALE,
  COLUMN_SCALE,
  ROW_SUM,
  COLUMN_SUM,
  A_SUM,
  SCALED_X_SUM,
  PIVOT,  // negated where its step swapped two rows
  PIVOT_IMAGINARY,
  // These two serve only until the scales are chosen.
  DIAGONAL_SCALE = SCALED_X_SUM,
  DIAGONAL_SUM = PIVOT,
  // These take over from vectors that have served once the scales are chosen.
  PIVOT_ROW_SCALE = FIRST_ROW_SCALE,
  X_SUM = ROW_SUM,
  // A definite matrix has only one scaling, so these are free.
  ASYMMETRY = FIRST_COLUMN_SCALE,
  PIVOT_RECIPROCAL = SCALED_X_SUM,
};
STATIC_ASSERT(size_vectors_fit, PIVOT_IMAGINARY + 1 == SIZE_VECTORS);

// Work vectors, of elements. RESIDUAL is in the order of the pivots.
enum { RIGHT_SIDE, SOLUTION, RESIDUAL, CORRECTION, RIGHT_SIDE_REST };
STATIC_ASSERT(work_vectors_fit, RIGHT_SIDE_REST + 1 == WORK_VECTORS);

typedef struct {
  STATE real* sizes;
  STATE real* elements;
  STATE int* steps;  // the step at which each row of A became the pivot row
  int pitch;         // the rows from one plane to the next
} State;

// The row of A that is now in each place, and the row that each step swapped its own with.
INLINE STATE int* origins_of(State state) { return state.steps + state.pitch * MATRIX_LANES; }
INLINE STATE int* swaps_of(State state) { return state.steps + 2 * state.pitch * MATRIX_LANES; }

#if STATE_IS_GLOBAL
INLINE State open_state(__global char* memory, StateLayout layout) {
  const State state = {(__global real*)memory, (__global real*)(memory + layout.elements),
                       (__global int*)(memory + layout.indices), layout.length};
  return state;
}
#define STATE_MEMORY(item) (states + layout.start + (item)*layout.step)
#endif

typedef union {
  part_v whole;
  real_v plane[PART_PLANES];
  real lane[PART_PLANES][WIDTH];
} PartPlanes;

// In an unrolled loop, a GPU then reads four rows from local memory at once.
INLINE real load_real(const STATE real* address, uint row) {
#if GROUP > 1 && !STATE_IS_GLOBAL && HELD
  const JOIN(REAL, 4) four = *(const STATE JOIN(REAL, 4)*)(address - row % 4);
  const JOIN(REAL, 2) two = row & 2 ? four.hi : four.lo;
  return row & 1 ? two.y : two.x;
#else
  return *address;
#endif
}

// A vector whose rows have `lanes` reals each. With `repeats`, one real fills every lane.
INLINE part_v load_part(const STATE real* first, int pitch, int lanes, int vector, int row,
                        bool repeats) {
  PartPlanes x;
  UNROLL for (int p = 0; p < PART_PLANES; ++p) {
    const STATE real* address =
        first + ((vector * PART_PLANES + p) * PITCH_OF(pitch) + row) * lanes;
    x.plane[p] = repeats ? (real_v)load_real(address, row) : *(const STATE real_v*)address;
  }
  return x.whole;
}

INLINE void store_part(STATE real* first, int pitch, int lanes, int vector, int row, part_v value) {
  const PartPlanes x = {value};
  UNROLL for (int p = 0; p < PART_PLANES; ++p) {
    *(STATE real_v*)(first + ((vector * PART_PLANES + p) * PITCH_OF(pitch) + row) * lanes) =
        x.plane[p];
  }
}

// Each lane goes to the row that `places` has for it.
INLINE void scatter_part(STATE real* first, int pitch, int vector, const STATE int* places,
                         part_v value) {
#if SIDE
  // So few rows are sooner chosen by masks, and the next load need not wait for single stores.
  const mask_v rows = JOIN(convert_, LANES_OF(REAL_BITS))(*(const LANES_OF(int)*)places);
  UNROLL for (int row = 0; row < SIDE; ++row) {
    const part_v old = load_part(first, pitch, WIDTH, vector, row, false);
    store_part(first, pitch, WIDTH, vector, row, part_choose_v(rows == row, value, old));
  }
#else
  const PartPlanes x = {value};
  UNROLL for (int p = 0; p < PART_PLANES; ++p) UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
    const int row = (vector * PART_PLANES + p) * PITCH_OF(pitch) + places[lane];
    first[row * MATRIX_LANES + lane % MATRIX_LANES] = x.lane[p][lane];
  }
#endif
}

// The ROW_STEP rows from `row` on.
INLINE part_v sizes(State state, int vector, int row) {
  return load_part(state.sizes, state.pitch, MATRIX_LANES, vector, row, LANES_HOLD == COLUMNS_OF_B);
}
// One row, in every lane of its matrix.
INLINE part_v size_at(State state, int vector, int row) {
  return load_part(state.sizes, state.pitch, MATRIX_LANES, vector, row, MATRIX_LANES == 1);
}
INLINE void set_sizes(State state, int vector, int row, part_v value) {
  store_part(state.sizes, state.pitch, MATRIX_LANES, vector, row, value);
}
INLINE void set_sizes_in_pivot_order(State state, int vector, int row, part_v value) {
  scatter_part(state.sizes, state.pitch, vector, state.steps + row * MATRIX_LANES, value);
}

INLINE element_v pivots(State state, int step) {
  return from_parts_v(sizes(state, PIVOT, step), sizes(state, PIVOT + COMPLEX, step));
}
INLINE element_v pivot_at(State state, int step) {
  return from_parts_v(size_at(state, PIVOT, step), size_at(state, PIVOT + COMPLEX, step));
}

// For kernels in which a step has one pivot.
INLINE void record_pivot(State state, int step, int row, element pivot) {
  const Planes x = {row == step ? pivot : negate(pivot)};
  UNROLL for (int p = 0; p < PLANES; ++p) {
    state.sizes[(PIVOT * PART_PLANES + p) * state.pitch + step] = x.plane[p];
  }
}

// For kernels that really swap row `step` with `row`.
INLINE void record_swap(State state, int step, int row) {
  STATE int* origins = origins_of(state);
  const int origin = origins[row];
  origins[row] = origins[step];
  origins[step] = origin;
  state.steps[origin] = step;
  swaps_of(state)[step] = row;
}

// The same three ways for work vectors.
INLINE element_v load_entries(State state, int vector, int row, bool repeats) {
  const int re = vector * PARTS, im = re + COMPLEX;
  return from_parts_v(load_part(state.elements, state.pitch, PROBLEM_LANES, re, row, repeats),
                      load_part(state.elements, state.pitch, PROBLEM_LANES, im, row, repeats));
}
INLINE element_v entries(State state, int vector, int row) {
  return load_entries(state, vector, row, false);
}
INLINE element_v entry_at(State state, int vector, int row) {
  return load_entries(state, vector, row, LANES_HOLD == ROWS_OF_A_MATRIX);
}

INLINE part_v part_of_entry(element_v x, int which) {
  return which ? imaginary_part_v(x) : real_part_v(x);
}

INLINE void set_entries(State state, int vector, int row, element_v value) {
  UNROLL for (int c = 0; c < PARTS; ++c) {
    store_part(state.elements, state.pitch, PROBLEM_LANES, vector * PARTS + c, row,
               part_of_entry(value, c));
  }
}

INLINE void set_residual(State state, int row, element_v value) {
#if LANES_HOLD == COLUMNS_OF_B
  set_entries(state, RESIDUAL, state.steps[row], value);
#else
  UNROLL for (int c = 0; c < PARTS; ++c) {
    scatter_part(state.elements, state.pitch, RESIDUAL * PARTS + c,
                 state.steps + row * MATRIX_LANES, part_of_entry(value, c));
  }
#endif
}
