// Elimination with partial pivoting of a matrix that a team holds in its registers.
//
//   DOWN, ACROSS  the team, as a grid over the matrix
//   ROWS          a work-item's rows, which lie DOWN apart
//   SEGMENT       its columns, which lie side by side; a multiple of 4
//   SHUFFLES      1 if the team lies within a sub-group of SIMD lanes, and ACROSS and ROWS are 1
//   GAUSS_JORDAN  defined by the including file: 1 to invert in place, 0 to factor
//
// Rows never move: each knows the place that swaps would have given it. Columns rotate left at
// every step, so that the one to eliminate is always in the first register, and no index varies.
// Only the pivot's row and column pass through local memory, with two barriers a step.
#pragma once

#include "elimination/gpu/pivot_key.cl"
#include "elimination/gpu/runs.cl"

#if SHUFFLES
#pragma OPENCL EXTENSION cl_intel_subgroups : enable
#endif

#define PLACE_MASK (2 * DOWN * ROWS - 1)

// A tall team shares a few keys, which it raises atomically. Steps use two sets in turn.
#define SHARES_KEYS (DOWN > 16)
#define KEYS (SHARES_KEYS ? 8 : DOWN)

typedef struct {
  element value[ROWS][SEGMENT];
  int place[ROWS];
  int row, segment;
} Rows;

typedef struct {
  real4 pivot_row[ACROSS][QUADS(SEGMENT)];
  uint4 keys[1 + SHARES_KEYS][KEYS / 4];
  element pivot, column[ACROSS > 1 ? DOWN*ROWS : 1];
} Mailbox;

// What a step found. `column` is the eliminated column as it was, for this work-item's rows.
typedef struct {
  int place;  // that the pivot row had
  element pivot, inverse, column[ROWS];
} Step;

// A barrier must follow.
INLINE void start_rows(Rows* rows, uint rank, __local Mailbox* mailbox) {
  rows->row = rank % DOWN;
  rows->segment = ACROSS == 1 ? 0 : rank / DOWN;
  UNROLL for (int r = 0; r < ROWS; ++r) rows->place[r] = rows->row + r * DOWN;
  if (SHARES_KEYS && rank < KEYS) ((__local uint*)mailbox->keys[0])[rank] = 0;
}

INLINE bool owns_column(const Rows* rows, uint k) {
  return ACROSS == 1 || rows->segment == k / SEGMENT;
}

#if SHUFFLES

INLINE element from_lane(element value, uint lane) {
  Planes x = {value};
  UNROLL for (int p = 0; p < PLANES; ++p) x.plane[p] = intel_sub_group_shuffle(x.plane[p], lane);
  return x.whole;
}

INLINE uint largest_in_team(uint x) {
  UNROLL for (uint apart = 1; apart < DOWN; apart *= 2) x =
      max(x, intel_sub_group_shuffle_xor(x, apart));
  return x;
}

#endif

// Eliminates column k. Only the rows whose places run from k to `candidates` may hold its pivot.
//
// Gauss–Jordan leaves each pivot row unscaled, to be multiplied by its `inverse` at the end, and
// puts a column of the inverse where the eliminated one was. Factoring leaves zeros there.
INLINE Step eliminate_column(Rows* rows, int k, int candidates, __local Mailbox* mailbox) {
  const bool is_owner = owns_column(rows, k);
  Step step;
  uint key = 0;
  UNROLL for (int r = 0; r < ROWS; ++r) {
    const int place = rows->place[r];
    step.column[r] = rows->value[r][0];
    key = max(key,
              k <= place && place < candidates ? pivot_key(step.column[r], place, PLACE_MASK) : 0);
  }

#if SHUFFLES
  step.place = place_in_key(largest_in_team(key), PLACE_MASK);
  const uint source = largest_in_team(rows->place[0] == step.place ? get_sub_group_local_id() : 0);
  rows->value[0][0] = GAUSS_JORDAN == 1 && rows->place[0] == step.place ? one() : zero();
  step.pivot = from_lane(step.column[0], source);
#else
  const int set = SHARES_KEYS ? k % 2 : 0;
  if (is_owner) {
    __local uint* own_key = (__local uint*)mailbox->keys[set] + rows->row % KEYS;
    if (SHARES_KEYS)
      atomic_max(own_key, key);
    else
      *own_key = key;
    UNROLL for (int r = 0; r < (ACROSS > 1 ? ROWS : 0); ++r) mailbox->column[rows->row + r * DOWN] =
        step.column[r];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  step.place = place_in_key(largest_key(mailbox->keys[set], KEYS), PLACE_MASK);
  if (SHARES_KEYS && is_owner && rows->row < KEYS)
    ((__local uint*)mailbox->keys[SHARES_KEYS - set])[rows->row] = 0;
  UNROLL for (int r = 0; r < ROWS; ++r) {
    const bool is_pivot = rows->place[r] == step.place;
    if (ACROSS > 1) step.column[r] = mailbox->column[rows->row + r * DOWN];
    if (is_owner) rows->value[r][0] = GAUSS_JORDAN == 1 && is_pivot ? one() : zero();
    if (!is_pivot) continue;
    if (is_owner) mailbox->pivot = step.column[r];
    store_run(mailbox->pivot_row[rows->segment], SEGMENT, rows->value[r]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  step.pivot = mailbox->pivot;
#endif

  step.inverse = reciprocal(step.pivot);
  element factors[ROWS], wrapped[ROWS];
  UNROLL for (int r = 0; r < ROWS; ++r) {
    const int place = rows->place[r];
    const bool rests = place == step.place || place < (GAUSS_JORDAN ? 0 : k);
    factors[r] = rests ? zero() : negate(multiply(step.column[r], step.inverse));
    rows->place[r] = place == step.place ? k : place == k ? step.place : place;
  }
  UNROLL for (int first = 0; first < SEGMENT; first += 4) {
    element pivot_row[4];
#if SHUFFLES
    UNROLL for (int j = 0; j < 4; ++j) pivot_row[j] = from_lane(rows->value[0][first + j], source);
#else
    load_four(mailbox->pivot_row[rows->segment], first, pivot_row);
#endif
    // Row by row, or emulated complex numbers spill on Arc.
    UNROLL for (int r = 0; r < ROWS; ++r) UNROLL for (int j = first; j < first + 4; ++j) {
      const element x = multiply_add(factors[r], pivot_row[j - first], rows->value[r][j]);
      if (j == 0)
        wrapped[r] = x;
      else
        rows->value[r][j - 1] = x;
    }
  }
  UNROLL for (int r = 0; r < ROWS; ++r) rows->value[r][SEGMENT - 1] = wrapped[r];
  return step;
}
