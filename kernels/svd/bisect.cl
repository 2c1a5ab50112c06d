// The singular values of the bidiagonal matrix B in `notes`, largest first, by bisection.
// A work-item owns CHAINS vectors of them; several chains hide the latency of division.
// The other -D options are those of bidiagonalise.cl.

#include "svd/notes.cl"

#define FOR_CHAINS(c) UNROLL for (int c = 0; c < CHAINS; ++c)

// Halving the exponent's range first gives small values as many digits as large ones.
#define EXPONENT_ROUNDS 7
#define ROUNDS (EXPONENT_ROUNDS + (PRECISION == 64 ? 54 : 25))

// How many singular values of B·unit lie below each bound: the negative pivots of BᵀB - bound²·I,
// found from B itself by the differential qd recurrence, which loses nothing to squaring.
INLINE void count_below(Matrix notes, int n, part unit, const part_v bounds[CHAINS],
                        mask_v counts[CHAINS]) {
  const part_v least =
      part_broadcast(part_multiply(part_multiply(negligible(), negligible()), part_of(ROUNDOFF)));
  part_v shifts[CHAINS], carried[CHAINS];
  FOR_CHAINS(c) {
    carried[c] = shifts[c] = part_negate_v(part_multiply_v(bounds[c], bounds[c]));
    counts[c] = 0;
  }
  for (int i = 0; i < n; ++i) {
    const part d = part_multiply(real_note(notes, i, DIAGONAL), unit);
    const part e = part_multiply(real_note(notes, i, SUPERDIAGONAL), unit);
    const part_v d_squared = part_broadcast(part_multiply(d, d)),
                 e_squared = part_broadcast(part_multiply(e, e));
    FOR_CHAINS(c) {
      part_v pivot = part_add_v(d_squared, carried[c]);
      pivot = part_choose_v(part_less_v(part_abs_v(pivot), least), least, pivot);
      counts[c] += part_less_v(pivot, part_of_v(0)) ? (mask_v)1 : (mask_v)0;
      carried[c] = part_multiply_add_v(part_divide_v(carried[c], pivot), e_squared, shifts[c]);
    }
  }
}

// `values` holds real numbers. `spoilt` has a flag for each matrix, set if it is not finite.
KERNEL bisect(INPUT(notes), OUTPUT(values), SCRATCH(spoilt), int first_item, int teams,
              int groups) {
  const int item = group_index() / groups, n = values_shape.rows;
  const int first = (group_index() % groups * GROUP + index_in_group()) * CHAINS * WIDTH;
  if (first >= n) return;
  const Matrix notes = as_work(OPEN(notes, item));
  const part largest = largest_element(notes, teams);
  if (first == 0) OPEN_SCRATCH(int, spoilt)[first_item + item] = !part_is_finite(largest);

  // No singular value exceeds twice B's largest entry, so `unit` takes them all below 1.
  part widest = part_of(1);
  for (int i = 0; i < n; ++i) {
    widest =
        larger(widest, larger(real_note(notes, i, DIAGONAL), real_note(notes, i, SUPERDIAGONAL)));
  }
  const part unit = part_multiply(part_unit_scale(widest), part_of(0.25f));
  const part_v floor = part_broadcast(negligible());

  part_v low[CHAINS], high[CHAINS], middle[CHAINS];
  mask_v counts[CHAINS];
  FOR_CHAINS(c) {
    low[c] = floor;
    high[c] = constant_v(1);
  }
  for (int round = 0; round < ROUNDS; ++round) {
    FOR_CHAINS(c) {
      middle[c] = round < EXPONENT_ROUNDS
                      ? part_sqrt_v(part_multiply_v(low[c], high[c]))
                      : part_multiply_v(part_add_v(low[c], high[c]), constant_v(0.5f));
    }
    count_below(notes, n, unit, middle, counts);
    FOR_CHAINS(c) {
      const mask_v is_below = counts[c] + lane_indices() + (first + c * WIDTH) >= n;
      high[c] = part_choose_v(is_below, middle[c], high[c]);
      low[c] = part_choose_v(is_below, low[c], middle[c]);
    }
  }

  FOR_CHAINS(c) {
    const Planes_v found = {
        from_part_v(part_choose_v(part_less_v(floor, low[c]), low[c], part_of_v(0)))};
    for (int lane = 0, i = first + c * WIDTH; lane < WIDTH && i < n; ++lane, ++i) {
      const part value = part_divide(part_divide(real_part(get_lane(&found, lane)), unit),
                                     part_unit_scale(largest));
      part_store(values_buffer + position(values_shape, item, i, 0),
                 part_is_finite(largest) ? value : part_of(NAN));
    }
  }
}
