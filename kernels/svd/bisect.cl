// The singular values of the bidiagonal matrix B in `vectors`, largest first, by bisection.
//
// Each value is built from its leading bits down, so small values get as many digits as large ones.
// A team owns CHAINS vectors of values; several chains hide the latency of division. Its members
// try one bound each, so a team of 16 finds four bits in a round.
// The other -D options are those of bidiagonalise.cl.

#include "common/denormals.cl"
#include "common/team.cl"
#include "svd/vectors.cl"

#define FOR_CHAINS(c) UNROLL for (int c = 0; c < CHAINS; ++c)

// The bits that are searched: enough of the exponent to reach from negligible to above 1, and the
// digits that the arithmetic keeps.
#define END_BIT (FRACTION_BITS + (PRECISION == 64 ? 7 : 6))
#define FIRST_BIT (EMULATED ? FRACTION_BITS - DIGITS - 1 : 0)

INLINE part entry(Matrix vectors, int index, int vector) {
  return real_part(read(vectors, index, vector));
}

// How many singular values of B·unit lie below each bound: the negative pivots of BᵀB - bound²·I,
// found from B itself by the differential qd recurrence, which loses nothing to squaring.
INLINE void count_below(Matrix vectors, int n, part unit, const part_v bounds[CHAINS],
                        mask_v counts[CHAINS]) {
  const part_v least = part_broadcast(part_from_bits(POWER_BITS(-5 * DIGITS)));
  part_v shifts[CHAINS], carried[CHAINS];
  FOR_CHAINS(c) {
    carried[c] = shifts[c] = part_negate_v(part_multiply_v(bounds[c], bounds[c]));
    counts[c] = 0;
  }
  for (int i = 0; i < n; ++i) {
    const part d = part_multiply(entry(vectors, i, SVD_DIAGONAL), unit);
    const part e = part_multiply(entry(vectors, i, SVD_SUPERDIAGONAL), unit);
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

// No singular value exceeds twice B's largest entry, so this takes them all below 1.
INLINE part unit_for(Matrix vectors, int n) {
  part widest = part_of(1);
  for (int i = 0; i < n; ++i) {
    const part d = entry(vectors, i, SVD_DIAGONAL), e = entry(vectors, i, SVD_SUPERDIAGONAL);
    widest = part_choose(part_less(widest, d), d, widest);
    widest = part_choose(part_less(widest, e), e, widest);
  }
  return part_multiply(part_unit_scale(widest), part_of(0.25f));
}

// value / scale as it is stored. Infinity only where more than rounding errors take it that far.
INLINE bits unscaled(part value, part scale) {
  const part inverse = part_unit_scale(scale);
#if !DENORMALS
  const real least_normals = value * (inverse / LEAST_NORMAL);
  if (least_normals < 1) return bits_of_part(least_normals + 1) - POWER_BITS(0);
#endif
  const part error = part_multiply(value, part_from_bits(POWER_BITS(4 - DIGITS)));
  const bool fits = part_is_finite(part_multiply(part_add(value, part_negate(error)), inverse));
  return fits ? min(bits_of_part(part_multiply(value, inverse)), INFINITY_BITS - 1) : INFINITY_BITS;
}

// `values` holds real numbers. `statuses` receives an int for each matrix.
KERNEL bisect(BISECT_PARAMETERS) {
  const Team team = team_of(bisection.team_size);
  const int index = group_index() * GROUP + index_in_group(), n = values_shape.rows;
  // Teams past the end of the batch only keep in step.
  const bool is_spare = index / bisection.members >= values_shape.batch;
  const int item = is_spare ? 0 : index / bisection.members;
  const int first = index % bisection.members / team.size * CHAINS * WIDTH;
  const Matrix vectors = column_major(OPEN(vectors, item));
  const part unit = unit_for(vectors, n);
#if GROUP > 1
  __local int ballot[GROUP];
#endif

  bits_v found[CHAINS];  // the highest bound that is not above the value
  FOR_CHAINS(c) found[c] = NEGLIGIBLE_BITS;
  const int round_bits = max(31 - (int)clz(team.size), 1);
  for (int known = END_BIT; known > FIRST_BIT; known -= round_bits) {
    const bits step = (bits)1 << max(known - round_bits, FIRST_BIT);
    part_v bounds[CHAINS];
    mask_v counts[CHAINS];
    FOR_CHAINS(c) bounds[c] = part_from_bits_v(found[c] + (team.rank + 1) * step);
    count_below(vectors, n, unit, bounds, counts);
    FOR_CHAINS(c) {
      const mask_v is_above = counts[c] + lane_indices() + (first + c * WIDTH) >= n;
#if GROUP > 1
      found[c] += first_rank_where(team, is_above, ballot) * step;
#else
      found[c] += JOIN(convert_, WIDE(BITS))(is_above) ? (bits_v)0 : (bits_v)step;
#endif
    }
  }

  if (is_spare || team.rank != 0) return;
  const bool is_finite = is_all_finite(vectors);
  FOR_CHAINS(c) {
    const Planes_v lanes = {from_part_v(part_from_bits_v(found[c]))};
    for (int lane = 0, i = first + c * WIDTH; lane < WIDTH && i < n; ++lane, ++i) {
      const part bound = real_part(get_lane(&lanes, lane));
      const bits value =
          part_less(negligible(), bound)
              ? unscaled(part_multiply(bound, part_unit_scale(unit)), scale_of(vectors))
              : 0;
      ((__global bits*)values_buffer)[position(values_shape, item, i, 0)] =
          is_finite ? value : bits_of_part(part_of(NAN));
      if (i > 0) continue;
      OPEN_SCRATCH(int, statuses)
      [first_item + item] = !is_finite               ? SVD_NOT_FINITE
                            : value == INFINITY_BITS ? SVD_OVERFLOW
                                                     : SVD_SUCCESS;
    }
  }
}
