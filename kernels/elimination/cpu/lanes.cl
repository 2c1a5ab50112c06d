// Gauss–Jordan elimination in place, of a matrix in each lane of a vector. Each lane has its own
// pivots, so rows are swapped by masks. The work matrix is held by rows.
//
// Eliminating a few columns turns them into those columns of the transformation that did it, and
// the other columns then take all its steps in one pass. That is accurate only for so few.
#pragma once

#include "common/prefetch.cl"
#include "elimination/system.cl"

#define FOR(i, n) ROW_LOOP for (int i = 0; i < (n); ++i)
#define FOR_ALL(i, n) UNROLL for (int i = 0; i < (n); ++i)

#define BLOCK 4

typedef LANES_OF(int) int_v;

INLINE element_v* row_of(const System* system, int row) {
  return system->work.origin + row * (order_of(system) | 1);
}

// Swaps row k with each lane's own other row, storing row k only once.
OUTLINE void swap_by_lane(const System* RESTRICT system, int k, Indices others) {
  element_v *top = row_of(system, k), *rows[WIDTH];
  FOR_ALL(lane, WIDTH) rows[lane] = row_of(system, others.lane[lane]);
  for (long j = 0, n = order_of(system); j < n; ++j) {
    const element_v upper = top[j];
    element_v raised = upper;
    FOR_ALL(lane, WIDTH) {
      const element_v lower = rows[lane][j];
      raised = choose_v(lane_indices() == lane, lower, raised);
      rows[lane][j] = choose_v(lane_indices() == lane, upper, lower);
    }
    top[j] = raised;
  }
}

// Brings each lane's pivot row to row k, and records it.
INLINE void swap_in_pivots(const System* system, int k) {
  const int n = order_of(system);
  element_v* top = row_of(system, k);
  part_v largest = magnitude_v(top[k]);
  Indices pivot_rows = {(mask_v)k};
  for (int i = k + 1; i < n; ++i) {
    const part_v size = magnitude_v(row_of(system, i)[k]);
    pivot_rows.whole = part_less_v(largest, size) ? (mask_v)i : pivot_rows.whole;
    largest = larger(largest, size);
  }
  // A swap for each row below, or for each lane if those are fewer.
  const bool by_lane = n - k - 1 > WIDTH;
  if (by_lane) swap_by_lane(system, k, pivot_rows);
  int_v* origins = (int_v*)origins_of(system->state);
  for (int i = k + 1; i < n; ++i) {
    const mask_v chosen = pivot_rows.whole == i;
    element_v* row = row_of(system, i);
    FOR(j, by_lane ? 0 : n) {
      const element_v upper = top[j], lower = row[j];
      top[j] = choose_v(chosen, lower, upper);
      row[j] = choose_v(chosen, upper, lower);
    }
    const int_v difference = (origins[k] ^ origins[i]) & JOIN(convert_, LANES_OF(int))(chosen);
    origins[k] ^= difference;
    origins[i] ^= difference;
  }
  const element_v pivot = choose_v(pivot_rows.whole == k, top[k], negate_v(top[k]));
  FOR_ALL(c, PARTS) set_sizes(system->state, PIVOT + c, k, part_of_entry(pivot, c));
}

// Eliminates column k within the `count` columns from `first`.
INLINE void eliminate_column(const System* system, int k, int first, int count) {
  element_v* top = row_of(system, k) + first;
  const element_v inverse = reciprocal_v(top[k - first]);
  element_v pivot_row[BLOCK];
  top[k - first] = one_v();
  FOR_ALL(j, BLOCK) pivot_row[j] = j < count ? multiply_v(top[j], inverse) : zero_v();
  FOR(i, order_of(system)) {
    element_v* row = row_of(system, i) + first;
    const element_v multiplier = negate_v(row[k - first]);
    row[k - first] = zero_v();
    FOR_ALL(j, BLOCK) {
      if (j < count) row[j] = multiply_add_v(multiplier, pivot_row[j], row[j]);
    }
  }
  FOR_ALL(j, BLOCK) {
    if (j < count) top[j] = pivot_row[j];
  }
}

// Gives two other columns, which may be the same one, the steps of the `count` from `first`.
INLINE void update_columns(const System* system, int first, int count, int left, int right) {
  element_v pivot_rows[BLOCK][2];
  FOR_ALL(k, BLOCK) {
    if (k >= count) break;
    element_v* row = row_of(system, first + k);
    pivot_rows[k][0] = row[left];
    pivot_rows[k][1] = row[right];
    row[left] = row[right] = zero_v();
  }
  FOR(i, order_of(system)) {
    element_v* row = row_of(system, i);
    element_v sums[2] = {row[left], row[right]};
    FOR_ALL(k, BLOCK) {
      if (k >= count) break;
      FOR_ALL(j, 2) sums[j] = multiply_add_v(row[first + k], pivot_rows[k][j], sums[j]);
    }
    row[left] = sums[0];
    row[right] = sums[1];
  }
}

INLINE void eliminate_block(const System* system, int first, int count, Prefetch ahead[2]) {
  for (int k = first; k < first + count; ++k) {
    swap_in_pivots(system, k);
    eliminate_column(system, k, first, count);
    FOR_ALL(i, 2) prefetch_share(&ahead[i]);
  }
  const int others = order_of(system) - count;
  for (int j = 0; j < others; j += 2) {
    const int next = min(j + 1, others - 1);
    update_columns(system, first, count, j < first ? j : j + count,
                   next < first ? next : next + count);
  }
}

// `ahead` is memory to fetch meanwhile, a share in each step.
OUTLINE void eliminate_lanes(const System* RESTRICT system, Prefetch ahead[2]) {
  const int n = order_of(system), whole = n / BLOCK * BLOCK;
  int* origins = origins_of(system->state);
  FOR(i, n)((int_v*)origins)[i] = i;
  for (int first = 0; first < whole; first += BLOCK) eliminate_block(system, first, BLOCK, ahead);
  if (whole < n) eliminate_block(system, whole, n % BLOCK, ahead);
#if SIDE
  FOR(i, n) {
    int_v step = 0;
    FOR(k, n) step = ((int_v*)origins)[k] == i ? k : step;
    ((int_v*)system->state.steps)[i] = step;
  }
#else
  FOR(k, n) FOR_ALL(lane, WIDTH) system->state.steps[origins[k * WIDTH + lane] * WIDTH + lane] = k;
#endif
}
