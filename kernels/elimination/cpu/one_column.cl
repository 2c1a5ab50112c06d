// Solves with the factors for a single right-hand side. Vectors run down the factors' columns here,
// so it costs no more than reading them once.
#pragma once

#include "elimination/system.cl"

// The WIDTH columns from `left`, times their entries of y, are taken from y's rows `begin` to
// `end`.
INLINE void subtract_columns(Matrix m, __global stored* y, int left, int begin, int end) {
  element_v factors[WIDTH];
  const __global stored* columns[WIDTH];
  UNROLL for (int j = 0; j < WIDTH; ++j) {
    factors[j] = left + j < m.cols ? broadcast(negate(load(y + (left + j) * PARTS))) : zero_v();
    columns[j] = address_of(m, 0, min(left + j, m.cols - 1));
  }
  long row = begin;
  for (; row + WIDTH <= end; row += WIDTH) {
    element_v sums[2] = {load_v(y + row * PARTS), zero_v()};
    UNROLL for (int j = 0; j < WIDTH; ++j) sums[j % 2] =
        multiply_add_v(load_v(columns[j] + row * PARTS), factors[j], sums[j % 2]);
    store_v(y + row * PARTS, add_v(sums[0], sums[1]));
  }
  NO_UNROLL for (; row < end; ++row) {
    element sum = load(y + row * PARTS);
    UNROLL for (int j = 0; j < WIDTH; ++j) sum =
        multiply_add(load(columns[j] + row * PARTS), in_lane(factors[j], 0), sum);
    store(y + row * PARTS, sum);
  }
}

// The same with the adjoint: those entries of y lose the columns' products with all rows below
// them.
INLINE void subtract_dots(Matrix m, __global stored* y, int left) {
  element_v sums[WIDTH];
  UNROLL for (int j = 0; j < WIDTH; ++j) sums[j] = zero_v();
  long row = left + WIDTH;
  for (; row + WIDTH <= m.rows; row += WIDTH) {
    const element_v x = load_v(y + row * PARTS);
    UNROLL for (int j = 0; j < WIDTH; ++j) sums[j] =
        multiply_add_v(conjugate_if_v(true, load_v(address_of(m, row, left + j))), x, sums[j]);
  }
  transpose_tile(sums);
  element_v total = load_v(y + left * PARTS);
  UNROLL for (int j = 0; j < WIDTH; ++j) total = subtract_v(total, sums[j]);
  NO_UNROLL for (; row < m.rows; ++row) {
    const element_v entries = load_apart_v(address_of(m, row, left), m.col_step, WIDTH);
    total = multiply_add_v(conjugate_if_v(true, entries), broadcast(negate(load(y + row * PARTS))),
                           total);
  }
  store_v(y + left * PARTS, total);
}

// Within the block on the diagonal that starts at `left`.
INLINE void solve_block(Matrix m, __global stored* y, int left, bool lower, bool unit) {
  const int count = min(WIDTH, m.rows - left);
  for (int turn = 0; turn < count; ++turn) {
    const int i = left + (lower ? turn : count - 1 - turn);
    element x = load(y + i * PARTS);
    for (int k = lower ? left : left + count - 1; k != i; k += lower ? 1 : -1) {
      x = multiply_add(negate(read(m, i, k)), load(y + k * PARTS), x);
    }
    store(y + i * PARTS, unit ? x : multiply(x, read(m, i, i)));
  }
}

// One lane of CORRECTION = (L·U)⁻¹·RESIDUAL. The factors are column-major.
STAGE void solve_in_lane(const System* RESTRICT system, int lane) {
  const State state = system->state;
  const int n = system->n;
  const Matrix m = contiguous(system->work);
  // Only emulation uses this vector otherwise.
  __global stored* y =
      (__global stored*)(state.elements + (long)RIGHT_SIDE_REST * PLANES * state.pitch * WIDTH);
  for (int i = 0; i < n; ++i) UNROLL for (int p = 0; p < PARTS; ++p) {
      y[i * PARTS + p] =
          state.elements[((long)(RESIDUAL * PARTS + p) * state.pitch + i) * WIDTH + lane];
    }
  for (int left = 0; left < n; left += WIDTH) {
    solve_block(m, y, left, true, true);
    subtract_columns(m, y, left, left + WIDTH, n);
  }
  for (int i = 0; system->definite && i < n; ++i)
    store(y + i * PARTS, multiply(load(y + i * PARTS), read(m, i, i)));
  for (int left = (n - 1) / WIDTH * WIDTH; left >= 0; left -= WIDTH) {
    if (system->definite) {
      if (left + WIDTH < n) subtract_dots(m, y, left);
      solve_block(conjugated(transposed(m)), y, left, false, true);
    } else {
      solve_block(m, y, left, false, false);
      subtract_columns(m, y, left, 0, left);
    }
  }
  for (int i = 0; i < n; ++i) {
    const element_v others = lane == 0 ? zero_v() : entries(state, CORRECTION, i);
    set_entries(state, CORRECTION, i,
                choose_v(lane_indices() == lane, broadcast(load(y + i * PARTS)), others));
  }
}
