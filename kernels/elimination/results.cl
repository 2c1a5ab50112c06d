// What leaves a kernel beside the inverse or solution: reports, determinants and scales.
//
//   LOOP_LIMIT  1 on a device that cuts a work-item's loops short after some number of turns
#pragma once

#include "elimination/reports.cl"
#include "elimination/survey.cl"

typedef struct {
  Reports reports;
  __global stored* log_modulus;  // each of these three is null where it is not wanted
  Lanes sign, scales;
  int item;
  long log_step;
} Results;

INLINE Lanes lanes_if_wanted(Lanes m) {
  if (m.first.rows == 0) m.first.origin = 0;
  return m;
}

#define OPEN_RESULTS(item)                                                                       \
  ((Results){                                                                                    \
      OPEN_REPORTS,                                                                              \
      log_modulus_shape.rows ? log_modulus_buffer + position(log_modulus_shape, item, 0, 0) : 0, \
      lanes_if_wanted(OPEN_LANES(det_sign, item)), lanes_if_wanted(OPEN_LANES(scales, item)),    \
      item, log_modulus_shape.batch_step})

// Once such a device has cut one loop short, it leaves every later one after its first turn.
INLINE mask_v or_cut_short(mask_v failure, int n) {
  int turns = 0;
  NO_UNROLL for (uint rest = n | 6; LOOP_LIMIT && rest != 0;
                 rest = (rest & (rest - 1)) / 2)++ turns;
  return LOOP_LIMIT && turns < 2 ? (mask_v)failure_cut_short : failure;
}

// The first step whose pivot could not serve, or else that of the smallest. It counts from 1.
STAGE mask_v weakest_step(const System* RESTRICT system) {
  part_v least = constant_v(INFINITY);
  mask_v weakest = 0;
  NO_UNROLL for (int step = 0; step < order_of(system); ++step) {
    const part_v usable = pivot_size(system, pivot_at(system->state, step));
    weakest = part_less_v(usable, least) ? (mask_v)(step + 1) : weakest;
    least = smaller(least, usable);
  }
  return weakest;
}

// For 1 ≤ x < 2 or near it.
INLINE part_v logarithm(part_v x) {
#if EMULATED
  // 2·atanh(z), as a series.
  const part_v z = over(plus(x, constant_v(-1)), plus(x, constant_v(1)));
  part_v sum = constant_v(0);
  NO_UNROLL for (int k = 33; k > 0; k -= 2) {
    sum = part_multiply_add_v(sum, times(z, z), over(constant_v(2), constant_v(k)));
  }
  return times(z, sum);
#else
  return log(x);
#endif
}

// The product of the pivots over that of the scales, with its exponent kept apart.
STAGE void write_determinant(const System* RESTRICT system, const Results* RESTRICT results,
                             Attempt attempt, mask_v is_sound, mask_v wanted) {
  const State state = system->state;
  const bool reversal_is_odd = attempt == attempt_reversed && order_of(system) / 2 % 2 == 1;
  element_v digits = from_part_v(constant_v(reversal_is_odd ? -1 : 1));
  mask_v exponent = 0;
  NO_UNROLL for (int k = 0; k < order_of(system); ++k) {
    digits = multiply_v(digits, pivot_at(state, k));
    const part_v unit = part_unit_scale_v(modulus_v(digits));
    digits = scale_v(digits, unit);
    exponent -= exponent_in(unit) + exponent_in(size_at(state, ROW_SCALE, k)) +
                exponent_in(size_at(state, COLUMN_SCALE, k));
  }
  // A determinant just below 1 keeps its digits only if the exponent is then zero.
  const mask_v halves = !below(modulus_v(digits), 1.5f);
  digits = scale_v(digits, part_choose_v(halves, constant_v(0.5f), constant_v(1)));
  exponent = halves ? exponent + 1 : exponent;
  const part_v size = part_choose_v(is_sound, modulus_v(digits), constant_v(NAN));
  const part_v log_2 = plus(plus(constant_v(0x1.62e43p-1f), constant_v(-0x1.05c61p-29f)),
                            constant_v(-0x1.950d88p-54f));
  const part_v log_modulus = part_multiply_add_v(whole_number(exponent), log_2, logarithm(size));
  // A real sign is exact, whatever the device's division does.
  const part_v real_sign =
      part_choose_v(below(real_part_v(digits), 0), constant_v(-1), constant_v(1));
  const Planes_v sign = {from_parts_v(
      part_choose_v(is_sound & every_lane(!COMPLEX), real_sign, over(real_part_v(digits), size)),
      over(imaginary_part_v(digits), size))};
  NO_UNROLL for (int lane = 0; lane < min(MATRIX_LANES, system->matrices); ++lane) {
    if (!index_in_lane(wanted, lane)) continue;
    if (results->log_modulus) {
      part_store(results->log_modulus + lane * results->log_step, part_in_lane(log_modulus, lane));
    }
    if (results->sign.first.origin) {
      store(results->sign.first.origin + lane * results->sign.lane_step * PARTS,
            get_lane(&sign, lane));
    }
  }
}

STAGE void write_scales(const System* RESTRICT system, Lanes scales, Attempt attempt,
                        mask_v wanted) {
  const Lanes in_order = {rows_in_order(scales.first, attempt), scales.lane_step};
  FOR_OWN_ROWS(system, row) {
    write_lanes(system, scales, row, 0, wanted, from_part_v(sizes(system->state, ROW_SCALE, row)));
    write_lanes(system, in_order, row, 1, wanted,
                from_part_v(sizes(system->state, COLUMN_SCALE, row)));
  }
}

STAGE void write_results(const System* RESTRICT system, const Results* RESTRICT results,
                         const Assessment* RESTRICT assessment, Attempt attempt, mask_v wanted) {
  if (LANES_HOLD != COLUMNS_OF_B && results->scales.first.origin) {
    write_scales(system, results->scales, attempt, wanted);
  }
  if (system->team.rank != 0) return;
  const mask_v is_sound = assessment->failure == no_failure;
  if (results->log_modulus || results->sign.first.origin) {
    write_determinant(system, results, attempt, is_sound, wanted);
  }
  const Indices steps = {any_lane(!is_sound) ? weakest_step(system) : (mask_v)0};
  const Indices failures = {or_cut_short(assessment->failure, order_of(system))}, writes = {wanted};
  const part_v error = part_choose_v(is_sound, larger(assessment->error, constant_v(ROUNDOFF)),
                                     constant_v(INFINITY));
  NO_UNROLL for (int lane = 0; lane < min(MATRIX_LANES, system->matrices); ++lane) {
    if (!writes.lane[lane]) continue;
    // The matrix is not to blame for a solution's own faults.
    const Failure failure = failures.lane[lane];
    const bool blames_b = system->b.first.rows > 0 && failure <= failure_b_not_finite;
    write_report(results->reports, results->item + lane, failure,
                 blames_b ? order_of(system) : max((int)steps.lane[lane], 1),
                 part_in_lane(assessment->rcond, lane), part_in_lane(error, lane));
  }
}

STAGE void fill_with_nan(const System* RESTRICT system, int first, int step, mask_v wanted) {
  if (!any_lane(wanted)) return;
  NO_UNROLL for (int col = first; col < system->x.first.cols; col += step) {
    FOR_OWN_ROWS(system, row) write_lanes(system, system->x, row, col, wanted, not_a_number_v());
  }
}

// The lanes whose pivots grew, if there is another order to try.
INLINE mask_v wants_another_attempt(Assessment assessment, EliminationJob job, Attempt attempt) {
  return (assessment.failure == failure_growth) & every_lane(attempt < job.last_attempt);
}
