// What the scales and the pivots say about a matrix, whether it was inverted or factored.
#pragma once

#include "elimination/passes.cl"

// Pivots have grown when one is this many times the scaled matrix's norm.
#define GROWTH 32

// An expected error at which the matrix could be exactly singular.
#define DOUBTFUL 0x1p-6f

typedef struct {
  part_v a_norm, a_unit;  // ‖A‖₁ is their product, which could overflow
  part_v largest_row_scale, largest_column_scale;
  part_v rounding;  // the relative error to expect, for each unit of the scaled inverse's norm
  mask_v grew, has_tiny_pivot;
  mask_v failure;
} Survey;

// A matrix's report, while it is being worked out.
typedef struct {
  mask_v failure;
  part_v rcond, error;
} Assessment;

// The first cause that is found stands.
INLINE mask_v or_failure(mask_v failure, mask_v fails, Failure cause) {
  return (failure == no_failure) & fails ? (mask_v)cause : failure;
}

// For a matrix whose result is no good, though it is in range.
INLINE mask_v or_inaccurate(mask_v failure, mask_v fails, mask_v grew) {
  return or_failure(or_failure(failure, fails & grew, failure_growth), fails, failure_singular);
}

// What a definite matrix has in place of an ASYMMETRY where it has none.
#define NOT_SYMMETRIC 0x1p20f
#define NOT_FINITE 0x1p21f

INLINE part_v asymmetry_of_rows(State state, int row) {
  const mask_v is_number = part_less_v(constant_v(-1), sizes(state, A_SUM, row));
  return part_choose_v(is_number, smaller(sizes(state, ASYMMETRY, row), constant_v(NOT_SYMMETRIC)),
                       constant_v(NOT_FINITE));
}

// Cholesky's pivots do not grow, but it factors one triangle, and the other may differ a little.
INLINE void survey_definite(part_v asymmetry, mask_v broke_down, Survey* survey) {
  survey->grew = 0;
  survey->rounding = plus(survey->rounding, asymmetry);
  survey->failure = or_failure(0, !below(asymmetry, NOT_FINITE), failure_a_not_finite);
  survey->failure =
      or_failure(survey->failure, !below(asymmetry, NOT_SYMMETRIC), failure_not_symmetric);
  survey->failure = or_failure(survey->failure, broke_down, failure_not_definite);
}

// Zero where a pivot cannot serve.
INLINE part_v pivot_size(const System* system, element_v pivot) {
  const part_v size = system->definite ? real_part_v(pivot) : magnitude_v(pivot);
  return only_where(part_is_finite_v(size) & !below(size, 0), size);
}

INLINE void survey_matrix(const System* system, Attempt attempt, Survey* survey) {
  enum { A, HUGE_A, SCALED_A, ROW_SCALES, COLUMN_SCALES, PIVOTS, SMALLNESS, BROKEN, COUNT };
  enum { ASYMMETRIES = COLUMN_SCALES };  // a definite matrix has its rows' scales for its columns
  const State state = system->state;
  part_v largest[COUNT], own[COUNT];
  UNROLL for (int v = 0; v < COUNT; ++v) largest[v] = constant_v(0);
  FOR_OWN_ROWS(system, row) {
    const part_v sum = nan_as_infinity(sizes(state, A_SUM, row));
    const part_v scale = sizes(state, system->definite ? COLUMN_SCALE : FIRST_COLUMN_SCALE, row);
    const part_v pivot = pivot_size(system, pivots(state, row));
    own[A] = over(sum, scale);
    own[HUGE_A] = over(times(sum, constant_v(0x1p-30f)), smaller(scale, constant_v(1)));
    own[SCALED_A] = sizes(state, COLUMN_SUM, row);
    own[ROW_SCALES] = sizes(state, ROW_SCALE, row);
    own[COLUMN_SCALES] = sizes(state, COLUMN_SCALE, row);
    if (system->definite) own[ASYMMETRIES] = asymmetry_of_rows(state, row);
    own[PIVOTS] = pivot;
    own[SMALLNESS] =
        only_where(part_is_finite_v(magnitude_v(pivots(state, row))), part_unit_scale_v(pivot));
    own[BROKEN] = only_where(part_is_zero_v(pivot), constant_v(1));
    UNROLL for (int v = 0; v < COUNT; ++v) {
      largest[v] = larger_number(largest[v], only_where(is_inside(system, row), own[v]));
    }
  }
  combine(system->team, largest, COUNT, 0);

  const mask_v fits = part_is_finite_v(largest[A]), broke_down = !part_is_zero_v(largest[BROKEN]);
  survey->a_norm = part_choose_v(fits, largest[A], largest[HUGE_A]);
  survey->a_unit = part_choose_v(fits, constant_v(1), constant_v(0x1p30f));
  survey->largest_row_scale = largest[ROW_SCALES];
  survey->largest_column_scale = system->definite ? largest[ROW_SCALES] : largest[COLUMN_SCALES];
  // The roundings in a long column mostly cancel.
  const part_v roundings =
      plus(times(largest[SCALED_A], constant_v(0.125f)), times(largest[PIVOTS], constant_v(0.25f)));
  survey->rounding = times(plus(constant_v(1), roundings), constant_v(ROUNDOFF));
  survey->has_tiny_pivot = !below(largest[SMALLNESS], 0x1p-10f / ROUNDOFF);
  if (system->definite) {
    survey_definite(largest[ASYMMETRIES], broke_down, survey);
    return;
  }
  // Without a tiny pivot before it, only growth can make a pivot overflow.
  survey->grew = part_less_v(times(largest[SCALED_A], constant_v(GROWTH)), largest[PIVOTS]) |
                 (broke_down & !survey->has_tiny_pivot);
  survey->failure = or_failure(0, !part_is_finite_v(largest[HUGE_A]), failure_a_not_finite);
  survey->failure = or_inaccurate(survey->failure,
                                  broke_down | (survey->grew & every_lane(attempt != attempt_last)),
                                  survey->grew);
}

// The causes that the norm of the scaled inverse shows.
INLINE mask_v or_out_of_range(mask_v failure, part_v scaled_inverse_norm, const Survey* survey) {
  // Grown factors can round a correction away, so refinement would not see how wrong they are.
  const mask_v is_doubtful = !below(times(survey->rounding, scaled_inverse_norm), DOUBTFUL);
  failure = or_failure(failure, survey->grew & is_doubtful, failure_growth);
  // The norm overflows for a singular matrix, but also for a long triangular one.
  const mask_v overflows = !part_is_finite_v(scaled_inverse_norm);
  failure = or_inaccurate(failure, overflows & survey->has_tiny_pivot, survey->grew);
  return or_failure(failure, overflows, failure_overflow);
}

INLINE part_v reciprocal_condition(const Survey* survey, part_v inverse_norm) {
  const part_v rcond =
      over(constant_v(1), times(times(inverse_norm, survey->a_unit), survey->a_norm));
  return only_where(part_is_finite_v(rcond), rcond);
}
