// What follows Gauss–Jordan elimination: judging the inverse X, and solving with it.
//
// The condition of the scaled matrix predicts X's error, and one probe in working precision checks
// the prediction: for x = X·b, the correction X·(b - A·x) is X's error applied to b. Any matrix for
// which that is not enough goes on to refinement.cl.
#pragma once

#include "elimination/refinement.cl"

STAGE void apply_inverse(const System* RESTRICT system, bool wanted) {
  run_pass(system, APPLY_INVERSE, wanted);
}

// A product with an inverse is not backward stable, so every solution is refined.
INLINE part_v quick_error(const System* system) { return constant_v(INFINITY); }

STAGE void draw_probe(const System* RESTRICT system) {
  const State state = system->state;
  FOR_OWN_ROWS(system, row) {
    const part_v scale = sizes(state, ROW_SCALE, row);
    const part_v b = only_where(is_inside(system, row),
                                times(scale, part_of_v(probe_entry(0, row_indices(row)))));
    set_sizes_in_pivot_order(state, PIVOT_ROW_SCALE, row, scale);
    set_entries(state, RIGHT_SIDE, row, from_part_v(b));
    set_residual(state, row, from_part_v(b));
  }
}

STAGE void measure_inverse(const System* RESTRICT system, bool probes) {
  run_pass(system, INVERSE_SUMS, true);
  run_pass(system, ROUGH_SOLUTION, probes);
}

STAGE void rough_residual(const System* RESTRICT system, bool wanted) {
  run_pass(system, ROUGH_RESIDUAL, wanted);
}

// The 1-norms of the probe's x and correction, of X̂, X̂·R and C·X̂, and of X = C·X̂·R.
enum { PROBE_NORM, DEFECT_NORM, SCALED_NORM, BY_ROWS_NORM, BY_COLUMNS_NORM, X_NORM, NORMS };

INLINE void find_norms(const System* system, bool probes, part_v norms[NORMS]) {
  const State state = system->state;
  part_v own[NORMS];
  UNROLL for (int v = 0; v < NORMS; ++v) norms[v] = own[v] = constant_v(0);
  FOR_OWN_ROWS(system, row) {
    if (probes) {
      own[PROBE_NORM] = magnitude_v(entries(state, SOLUTION, row));
      own[DEFECT_NORM] =
          times(magnitude_v(entries(state, CORRECTION, row)), sizes(state, COLUMN_SCALE, row));
    }
    own[SCALED_NORM] = nan_as_infinity(sizes(state, SCALED_X_SUM, row));
    own[X_NORM] = sizes(state, X_SUM, row);
    own[BY_ROWS_NORM] = times(own[SCALED_NORM], sizes(state, PIVOT_ROW_SCALE, row));
    own[BY_COLUMNS_NORM] = over(own[X_NORM], sizes(state, PIVOT_ROW_SCALE, row));
    UNROLL for (int v = 0; v < NORMS; ++v) {
      norms[v] =
          sum_or_larger(v < SCALED_NORM, norms[v], only_where(is_inside(system, row), own[v]));
    }
  }
  combine(system->team, norms, NORMS, SCALED_NORM);
}

// Adds what scaling back does to an inverse, and gives up on a hopeless error.
INLINE void conclude(const System* system, mask_v inverts, const AGREED Refinement* work,
                     Assessment* result) {
  const part_v norm = work->agenda.inverse_norm, error = work->assessment.error;
  const part_v lost =
      only_where(inverts, underflow_error(order_of(system), norm, work->survey.largest_row_scale,
                                          work->survey.largest_column_scale));
  mask_v failure = work->assessment.failure;
  failure = or_failure(failure, inverts & !part_is_finite_v(norm), failure_overflow);
  failure = or_failure(failure, !below(lost, HOPELESS), failure_underflow);
  result->failure = or_inaccurate(failure, !below(error, HOPELESS), work->survey.grew);
  result->rcond = work->assessment.rcond;
  result->error = larger(error, lost);
}

// Also solves, if that is the goal. Lanes that are not `wanted` get no further work.
STAGE void assess_inverse(const System* RESTRICT system, Goal goal, Attempt attempt, mask_v wanted,
                          Assessment* RESTRICT result) {
  const mask_v inverts = every_lane(goal == goal_inverse);
  Survey survey;
  survey_matrix(system, attempt, &survey);
  part_v norms[NORMS];
  find_norms(system, goal == goal_inverse, norms);
  const part_v norm = norms[X_NORM];

  // Scaling back can bring out the errors of X̂'s small entries.
  const part_v expected = times(survey.rounding, norms[SCALED_NORM]);
  const part_v at_worst =
      times(times(survey.rounding, over(norms[BY_ROWS_NORM], norm)), norms[BY_COLUMNS_NORM]);
  const part_v measured =
      over(norms[DEFECT_NORM], larger(norms[PROBE_NORM], times(norm, constant_v(0.5f))));
  const part_v error = larger(measured, times(at_worst, constant_v(0.5f)));
  const mask_v is_explained = below(error, HOPELESS / 4) & part_is_finite_v(at_worst) &
                              part_less_v(measured, times(at_worst, constant_v(4))) &
                              part_less_v(at_worst, times(expected, constant_v(8)));

  const Agenda agenda = {.null_space = wanted & !below(expected, DOUBTFUL),
                         .probes = wanted & inverts & !is_explained & part_is_finite_v(norm),
                         .columns = wanted & !inverts,
                         .first_column = 0,
                         .column_step = 1,
                         .inverse_norm = norm,
                         .contraction = smaller(expected, constant_v(1))};
#if SPARES_REGISTERS
  __local Refinement* work = system->agreed;
#else
  Refinement own, *work = &own;
#endif
  if (decides(system)) {
    work->survey = survey;
    work->agenda = agenda;
    work->assessment =
        (Assessment){or_out_of_range(survey.failure, norms[SCALED_NORM], &survey),
                     reciprocal_condition(&survey, norm), only_where(inverts, error)};
  }
  if (TEAM > 1 || any_lane(agenda.null_space | agenda.probes | agenda.columns))
    refine(system, work);
  conclude(system, inverts, work + opaque_zero(system->team), result);
}

// All of the above, for a team that lies in one work-group.
INLINE void probe_and_assess(const System* system, Goal goal, Attempt attempt, mask_v wanted,
                             Assessment* result) {
  draw_probe(system);
  synchronise();
  measure_inverse(system, goal == goal_inverse);
  synchronise();
  rough_residual(system, goal == goal_inverse);
  synchronise();
  apply_inverse(system, goal == goal_inverse);
  synchronise();
  const System same = afresh(system);
  assess_inverse(&same, goal, attempt, wanted, result);
}
