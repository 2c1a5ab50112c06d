// How far an inverse X of A can be trusted. Lanes stand for separate matrices here.
// DENORMALS is as in common/denormals.cl.
//
// The error is measured, not assumed. For y = X·v with a random v, the defect y - X·(A·y) is, to
// first order, X's error applied to v. Feeding the defect back in is a power step on I - X·A,
// which has the eigenvalue 1 when A is singular.
#pragma once

#include "common/exact_sum.cl"
#include "invert/masks.cl"

#define MOST_PROBES 4
#define SINGULAR_ERROR 0.25f

#if EMULATED
#define ROUNDOFF 0x1p-48f
#elif PRECISION == 64
#define ROUNDOFF 0x1p-53f
#else
#define ROUNDOFF 0x1p-24f
#endif

INLINE part_v constant_v(real x) { return part_of_v((real_v)x); }

// Entry `index` of v: between 0.5 and 1 in size, and the same in every call.
INLINE real probe_weight(uint index) {
  uint bits = (index + 1) * 0x9e3779b1u;
  bits = (bits ^ bits >> 15) * 0x85ebca6bu;
  bits ^= bits >> 13;
  return ((bits & 0x7fff) + 0x8000) * (bits & 0x8000 ? 0x1p-16f : -0x1p-16f);
}

// The 1-norms of A and X, and of both after scaling. The scales are powers of two.
typedef struct {
  part_v a_in_units, unit;  // |A| is a_in_units / unit, which alone could overflow
  part_v x, scaled_a, scaled_x, largest_column_scale, largest_row_scale, largest_pivot;
} Norms;

typedef struct {
  part_v rcond, error;
  mask_v usable, wants_probe;
} Verdict;

// The first probe is sized with X's own weights, in units of the two largest scales.
INLINE part_v probe_error(Norms norms, bool first, part_v probe, part_v defect) {
  // X·v can be small by chance, and a later probe can be zero.
  const part_v x =
      part_divide_v(part_divide_v(norms.x, norms.largest_column_scale), norms.largest_row_scale);
  const part_v least = first ? part_multiply_v(x, constant_v(0.5f)) : constant_v(ROUNDOFF);
  return part_choose_v(part_is_zero_v(defect), defect,
                       part_divide_v(defect, larger_v(probe, least)));
}

// The relative error from underflow, where an absolute error of 1 would be one of `reach`.
INLINE part_v underflow_error(part_v reach) {
  const part_v huge = part_unit_scale_v(constant_v(0));  // the largest power of two
  // The lower limit only keeps this figure clear of slow denormals.
  reach = larger_v(reach, part_multiply_v(huge, constant_v(ROUNDOFF / 2)));
  return part_multiply_v(part_divide_v(reach, huge), constant_v(DENORMALS ? 4 * ROUNDOFF : 2));
}

INLINE Verdict judge(Norms norms, part_v measured, int n) {
  const part_v expected =
      part_multiply_v(part_multiply_v(norms.scaled_a, norms.scaled_x), constant_v(ROUNDOFF));
  // Roundings in a full column mostly cancel, so they count as those of a few elements.
  const part_v few = smaller_v(norms.scaled_a, constant_v(4));
  const part_v per_element = part_multiply_v(norms.scaled_x, constant_v(ROUNDOFF / 4));
  // A probe can miss by chance. This floor stops a tenth short of the verdict, which only a
  // measurement may decide: a matrix with `expected` near 10 can still give a digit or two.
  const part_v doubt = constant_v(SINGULAR_ERROR / 10);
  const part_v least = smaller_v(part_multiply_v(few, per_element), doubt);
  // No probe sees that emulation rounds A itself. Nor does one see that growing pivots have
  // wiped out a direction of X, because every probe is made from X.
  const part_v growth = part_add_v(norms.largest_pivot, part_negate_v(norms.scaled_a));
  const part_v unseen =
      part_multiply_v(larger_v(growth, EMULATED ? few : constant_v(0)), per_element);
  const part_v lost = underflow_error(
      part_multiply_v(part_divide_v(norms.largest_column_scale, norms.x), constant_v(n)));

  Verdict verdict;
  verdict.rcond = part_divide_v(part_divide_v(norms.unit, norms.x), norms.a_in_units);
  verdict.error =
      larger_v(larger_v(larger_v(measured, least), unseen), larger_v(lost, constant_v(ROUNDOFF)));
  verdict.usable = part_less_v(verdict.error, constant_v(SINGULAR_ERROR)) &
                   part_is_finite_v(norms.x) & part_is_finite_v(expected);
  verdict.wants_probe =
      verdict.usable & (part_less_v(constant_v(0.1f), expected) | part_less_v(doubt, measured));
  return verdict;
}
