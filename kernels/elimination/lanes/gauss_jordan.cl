// Gauss–Jordan elimination in place, of a matrix in each lane of a vector. Each lane has its own
// pivots, so rows are swapped by masks. The work matrix is held by rows, and each row carries the
// number that it had in A after its last column.
//
// Eliminating a few columns turns them into those columns of the transformation that did it, and
// the other columns then take all its steps in one pass. That is accurate only for so few.
#pragma once

#include "elimination/system.cl"

#define FOR(i, n) ROW_LOOP for (int i = 0; i < (n); ++i)
#define FOR_ALL(i, n) UNROLL for (int i = 0; i < (n); ++i)
#if SIDE
#define FOR_RANGE(i, begin, end) \
  UNROLL for (int i = 0; i < SIDE; ++i) if ((begin) <= i && i < (end))
#else
#define FOR_RANGE(i, begin, end) NO_UNROLL for (long i = (begin); i < (end); ++i)
#endif

#define BLOCK 4

typedef LANES_OF(int) int_v;

INLINE element_v* row_of(const System* system, long row) {
  return system->work.origin + row * LANES_PITCH(order_of(system));
}

// Swaps row k with each lane's own other row, storing row k only once.
STAGE void swap_by_lane(const System* RESTRICT system, int k, Indices others) {
  element_v *top = row_of(system, k), *rows[WIDTH];
  FOR_ALL(lane, WIDTH) rows[lane] = row_of(system, others.lane[lane]);
  for (long j = 0, n = order_of(system); j <= n; ++j) {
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

// The same for the `count` rows below it, each with a mask.
INLINE void swap_by_row(const System* system, int k, mask_v others, int count) {
  FOR(j, order_of(system) + 1) {
    element_v raised = row_of(system, k)[j];
    const element_v upper = raised;
    FOR_ALL(i, count) {
      element_v* lower = &row_of(system, k + 1 + i)[j];
      raised = choose_v(others == k + 1 + i, *lower, raised);
      *lower = choose_v(others == k + 1 + i, upper, *lower);
    }
    row_of(system, k)[j] = raised;
  }
}

// Brings the row with each lane's largest entry of column `col` to row k, and records that pivot.
INLINE void swap_in_pivots(const System* system, int k, int col) {
  const int n = order_of(system), below = n - 1 - k;
  part_v largest = magnitude_v(row_of(system, k)[col]);
  Indices pivot_rows = {(mask_v)k};
  mask_v row = k;
  FOR_RANGE(i, k + 1, n) {
    const part_v size = magnitude_v(row_of(system, i)[col]);
    pivot_rows.whole = part_less_v(largest, size) ? row + 1 : pivot_rows.whole;
    largest = larger(largest, size);
    row += 1;
  }
  if (below >= BLOCK) {
    swap_by_lane(system, k, pivot_rows);
  } else {
    FOR_ALL(count, BLOCK) {
      if (count == below && count > 0) swap_by_row(system, k, pivot_rows.whole, count);
    }
  }
  const element_v pivot = row_of(system, k)[col];
  const element_v recorded = choose_v(pivot_rows.whole == k, pivot, negate_v(pivot));
  FOR_ALL(c, PARTS) set_sizes(system->state, PIVOT + c, k, part_of_entry(recorded, c));
}

// Eliminates the first of the `count` columns from `first`, with row k. The columns rotate left, so
// that after `count` steps they are back in their places.
INLINE void eliminate_column(const System* system, int k, int first, int count) {
  element_v* top = row_of(system, k) + first;
  const element_v inverse = reciprocal_v(top[0]);
  element_v pivot_row[BLOCK];
  FOR_ALL(j, BLOCK) pivot_row[j] = j + 1 < count ? multiply_v(top[j + 1], inverse) : inverse;
  FOR_RANGE(i, 0, order_of(system)) {
    element_v* row = row_of(system, i) + first;
    const element_v multiplier = negate_v(row[0]);
    FOR_ALL(j, BLOCK - 1) {
      if (j + 1 < count) row[j] = multiply_add_v(multiplier, pivot_row[j], row[j + 1]);
    }
    row[count - 1] = multiply_add_v(multiplier, inverse, zero_v());  // never -0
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

INLINE void eliminate_block(const System* system, int first, int count) {
  FOR_RANGE(k, first, first + count) {
    swap_in_pivots(system, k, first);
    eliminate_column(system, k, first, count);
    look_ahead(system);
  }
  const int others = order_of(system) - count;
  for (int j = 0; j < others; j += 2) {
    const int next = min(j + 1, others - 1);
    update_columns(system, first, count, j < first ? j : j + count,
                   next < first ? next : next + count);
  }
}

STAGE void eliminate_lanes(const System* RESTRICT system) {
  const int n = order_of(system), whole = n / BLOCK * BLOCK;
  FOR(i, n) row_of(system, i)[n] = from_part_v(constant_v(i));
  for (int first = 0; first < whole; first += BLOCK) eliminate_block(system, first, BLOCK);
  if (whole < n) eliminate_block(system, whole, n % BLOCK);

  int_v* origins = (int_v*)origins_of(system->state);
  FOR(i, n) origins[i] = JOIN(convert_, LANES_OF(int))(real_part_v(row_of(system, i)[n]));
#if SIDE
  FOR(i, n) {
    int_v step = 0;
    FOR(k, n) step = origins[k] == i ? k : step;
    ((int_v*)system->state.steps)[i] = step;
  }
#else
  FOR(k, n) FOR_ALL(lane, WIDTH) system->state.steps[((int*)&origins[k])[lane] * WIDTH + lane] = k;
#endif
}
