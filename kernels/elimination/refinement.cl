// Iterative refinement, x ← x + M·(b - Â·x), where M is the computed inverse or the factors and the
// residual is in extended precision. To first order each correction is the error of the x before
// it, so this one loop measures as well as solves. It has three kinds of task:
//
//   NULL_SPACE  b = 0, from a random x. That shrinks to nothing only if A is not singular, because
//               no step changes its part in A's null space.
//   PROBES      random b, for the error of an inverse
//   SOLVE       the columns of B, each until it is as accurate as it can be
//
// The including file defines the two functions that are only declared here.
#pragma once

#include "elimination/survey.cl"

// Sets CORRECTION to M·RESIDUAL, and may change RESIDUAL.
STAGE void apply_inverse(const System* RESTRICT system, bool wanted);
// An estimate of the 1-norm of the error in CORRECTION as a solution, with the weights C / max C.
// Infinite where there is no quicker way than a residual.
INLINE part_v quick_error(const System* system);

#define PROBE_COUNT 6
#define MOST_ROUNDS 30

typedef enum { NULL_SPACE, PROBES, SOLVE, DONE } Task;

// What is wanted of the loop. Each mask says for which lanes.
typedef struct {
  mask_v null_space, probes, columns;
  int first_column, column_step;
  part_v inverse_norm;  // ‖X‖₁, for the probes
  part_v contraction;   // at most this share of an error is left by a step
} Agenda;

typedef struct {
  Task task;
  int index, round;
  mask_v running;
  mask_v b_is_zero, b_is_finite;
  part_v unscale, headroom;  // C·x·unscale is in B's units, and times headroom has a finite sum
  part_v last_size, last_error;
  part_v probe_total, defect_total;
  mask_v corrects, finishes;  // what the last judgement asks of x
} Progress;

// What the members of a team agree on. Each works it out for itself, unless that takes too many
// registers: then the first member keeps it in local memory, and the others wait for it.
typedef struct Refinement {
  Survey survey;
  Agenda agenda;
  Assessment assessment;
  Progress progress;
} Refinement;

#if SPARES_REGISTERS
#define AGREED __local
#else
#define AGREED __private
#endif
INLINE bool decides(const System* system) { return !SPARES_REGISTERS || system->team.rank == 0; }
INLINE void await_decision(void) {
#if SPARES_REGISTERS
  synchronise();
#endif
}

// 1-norms of the corrected x and of its correction in B's units, and then as they are.
enum { SOLUTION_SIZE, CORRECTION_SIZE, PLAIN_SOLUTION, PLAIN_CORRECTION, SIZES };

INLINE void next_task(const System* system, const AGREED Agenda* agenda, mask_v failure,
                      AGREED Progress* progress) {
  const mask_v is_sound = failure == no_failure;
  progress->round = 0;
  progress->index += progress->task == SOLVE ? agenda->column_step : 1;
  if (progress->task == NULL_SPACE) {
    progress->running = agenda->null_space & is_sound;
    if (progress->index == 0 && any_lane(progress->running)) return;
    progress->task = PROBES;
    progress->index = 0;
  }
  if (progress->task == PROBES) {
    progress->running = agenda->probes & is_sound;
    if (progress->index < PROBE_COUNT && any_lane(progress->running)) return;
    progress->task = SOLVE;
    progress->index = agenda->first_column;
  }
  progress->running = agenda->columns & is_sound;
  if (progress->index >= system->b.first.cols || !any_lane(progress->running))
    progress->task = DONE;
}

// The largest entry of a column of B with A's row scales, and then a number that is zero or
// infinite just where the column is zero or not finite.
INLINE void size_right_side(const System* system, bool wanted, int column, part_v largest[2]) {
  largest[0] = largest[1] = constant_v(0);
  if (wanted) FOR_OWN_ROWS(system, row) {
      // Scaling comes first, since a denormal's magnitude can come out as zero.
      const element_v b = read_lanes(system, system->b, row, column);
      const element_v scaled = rescale(b, sizes(system->state, ROW_SCALE, row), constant_v(1));
      const element_v enlarged = rescale(b, constant_v(0x1p60f), constant_v(1));
      largest[0] = larger(largest[0], safe_magnitude(scaled));
      largest[1] = larger(largest[1], nan_as_infinity(safe_magnitude(b)));
      largest[1] = larger(largest[1], smaller(safe_magnitude(enlarged), constant_v(1)));
    }
  combine(system->team, largest, 2, 0);
}

// Scales the task's b to about 1, as A was.
INLINE void start_task(const AGREED Survey* survey, const AGREED Agenda* agenda,
                       const part_v largest[2], AGREED Progress* progress) {
  if (progress->task == SOLVE) {
    progress->unscale = inverse_scale(part_unit_scale_v(largest[0]));
    progress->b_is_zero = part_is_zero_v(largest[1]);
    progress->b_is_finite = part_is_finite_v(largest[1]);
  } else {
    progress->unscale = times(survey->largest_row_scale, part_unit_scale_v(agenda->inverse_norm));
  }
  const mask_v is_large =
      exponent_in(survey->largest_column_scale) + exponent_in(progress->unscale) > 0;
  progress->headroom = part_choose_v(is_large, constant_v(0x1p-24f), constant_v(1));
  progress->last_size = progress->last_error = constant_v(INFINITY);
}

INLINE void load_right_side(const System* system, const AGREED Survey* survey,
                            const AGREED Progress* progress) {
  const State state = system->state;
  const Task task = progress->task;
  const part_v unit = inverse_scale(task == SOLVE ? progress->unscale : survey->largest_row_scale);
  const mask_v probe = LANES_HOLD == COLUMNS_OF_B ? lane_indices() : (mask_v)0;
  FOR_OWN_ROWS(system, row) {
    const part_v scale = sizes(state, ROW_SCALE, row);
    const element_v random = from_part_v(only_where(
        is_inside(system, row),
        part_of_v(probe_entry(probe + progress->index + 16 * ((int)task + 1), row_indices(row)))));
    element_v b = task == PROBES ? random : zero_v();
    if (task == SOLVE) b = read_lanes(system, system->b, row, progress->index);
    b = rescale(b, scale, unit);
    set_entries(state, RIGHT_SIDE, row, b);
    set_residual(state, row, b);
    set_entries(state, SOLUTION, row, task == NULL_SPACE ? random : zero_v());
#if EMULATED
    const int count = task == SOLVE ? lanes_in_use(system, row, progress->index) : 0;
    const element_v rest =
        rounded_away_v(system->b.first, row, progress->index, lane_step(system->b), count);
    set_entries(state, RIGHT_SIDE_REST, row, rescale(rest, scale, unit));
#endif
  }
}

INLINE void measure_step(const System* system, const AGREED Progress* progress,
                         part_v found[SIZES]) {
  const State state = system->state;
  UNROLL for (int v = 0; v < SIZES; ++v) found[v] = constant_v(0);
  if (progress->task != DONE) FOR_OWN_ROWS(system, row) {
      const element_v correction = entries(state, CORRECTION, row);
      part_v own[2] = {magnitude_v(add_v(entries(state, SOLUTION, row), correction)),
                       magnitude_v(correction)};
      UNROLL for (int v = 0; v < 2; ++v) {
        part_v size = rescale_size(own[v], sizes(state, COLUMN_SCALE, row), progress->unscale);
        if (EMULATED) size = nan_as_infinity(size);  // which otherwise overflows only when stored
        found[v] = part_multiply_add_v(size, progress->headroom, found[v]);
      }
      // A product with an inverse can cancel to zero, which must not pass for a zero residual.
      if (LANES_HOLD != COLUMNS_OF_B) {
        const part_v residual = magnitude_v(entries(state, RESIDUAL, row));
        own[1] = part_choose_v(part_is_zero_v(own[1]), residual, own[1]);
      }
      UNROLL for (int v = 0; v < 2; ++v) found[PLAIN_SOLUTION + v] =
          plus(found[PLAIN_SOLUTION + v], own[v]);
    }
  combine(system->team, found, SIZES, SIZES);
}

// Each of the next three judges a step, and gives the lanes that take its correction.

INLINE mask_v judge_null_space(const System* system, const AGREED Survey* survey,
                               const part_v found[SIZES], AGREED Progress* progress,
                               AGREED Assessment* assessment) {
  const part_v size = found[PLAIN_SOLUTION], rate = ratio(size, progress->last_size);
  const mask_v vanished = below(size, 0x1p-32f * order_of(system));
  // The first steps can grow x, however good M is.
  const mask_v stalled = !part_is_finite_v(size) | every_lane(progress->round == MOST_ROUNDS) |
                         (every_lane(progress->round >= 2) & !below(rate, HOPELESS));
  assessment->failure =
      or_inaccurate(assessment->failure, progress->running & !vanished & stalled, survey->grew);
  if (LANES_HOLD == COLUMNS_OF_B) {
    const part_v error = smaller(assessment->error, larger(rate, constant_v(ROUNDOFF)));
    assessment->error = part_choose_v(progress->running & vanished, error, assessment->error);
  }
  progress->last_size = size;
  return progress->running &= !vanished & !stalled;
}

INLINE mask_v judge_probe(const AGREED Agenda* agenda, const part_v found[SIZES],
                          AGREED Progress* progress, AGREED Assessment* assessment) {
  if (progress->round == 0) return progress->running;
  progress->probe_total = plus(progress->probe_total, found[SOLUTION_SIZE]);
  progress->defect_total = plus(progress->defect_total, found[CORRECTION_SIZE]);
  // X·b is larger than ‖X‖ where many columns add up, but the error may lie in only one of them.
  const part_v norm = times(times(agenda->inverse_norm, part_unit_scale_v(agenda->inverse_norm)),
                            times(progress->headroom, constant_v(PROBE_COUNT)));
  const part_v reference = smaller(larger(times(norm, constant_v(0.5f)), progress->probe_total),
                                   times(norm, constant_v(3)));
  const part_v error = times(over(progress->defect_total, reference), constant_v(1.5f));
  assessment->error = part_choose_v(progress->running, error, assessment->error);
  return progress->running = 0;
}

// An error of this 1-norm relative to x, if all of it lies in the row with the largest scale.
INLINE part_v at_worst(const AGREED Survey* survey, const AGREED Progress* progress, part_v error,
                       part_v size) {
  const part_v in_units = rescale_size(error, survey->largest_column_scale, progress->unscale);
  return ratio(times(in_units, progress->headroom), size);
}

// How a column went is added to the report once it has stopped.
INLINE mask_v judge_column(const System* system, const AGREED Survey* survey,
                           const AGREED Agenda* agenda, const part_v found[SIZES], part_v quick,
                           AGREED Progress* progress, AGREED Assessment* assessment) {
  const part_v size = found[SOLUTION_SIZE];
  // The residual's own rounding acts like a small correction, unless the residual is exactly zero.
  const part_v rounding =
      times(found[PLAIN_SOLUTION], constant_v(EMULATED ? 0x1p-22f : 4 * ROUNDOFF));
  const mask_v is_exact = part_is_zero_v(found[PLAIN_CORRECTION]);
  const part_v plain = plus(found[PLAIN_CORRECTION], only_where(!is_exact, rounding));
  const part_v measured = ratio(found[CORRECTION_SIZE], size);
  // What a step leaves of an error that is as large as its correction, wherever that lies.
  const part_v unseen = times(at_worst(survey, progress, plain, size), agenda->contraction);

  mask_v corrects, goes_on;
  part_v error;
  if (progress->round == 0) {
    // Rounding can wipe out the quick estimate, so it is not believed far below what is expected.
    const part_v estimate = larger(at_worst(survey, progress, quick, size), constant_v(ROUNDOFF));
    error = larger(estimate, times(unseen, constant_v(0.25f)));
    corrects = every_lane(true);
    goes_on = !(below(error, 0x1p-7f) & part_less_v(error, times(estimate, constant_v(64))));
  } else {
    const mask_v is_last = below(unseen, ROUNDOFF / 16);
    const mask_v gains = part_less_v(plain, times(progress->last_size, constant_v(0.5f))) |
                         part_less_v(measured, times(progress->last_error, constant_v(0.5f)));
    error = part_choose_v(is_last, constant_v(ROUNDOFF), plus(measured, unseen));
    goes_on =
        gains & !is_last & !below(error, 2 * ROUNDOFF) & every_lane(progress->round < MOST_ROUNDS);
    corrects = is_last | goes_on;
    progress->last_size = plain;
    progress->last_error = measured;
  }
  goes_on &= part_is_finite_v(size);

  const mask_v stops = progress->running & !goes_on;
  // What underflows in b grows by the norm of the scaled inverse, which the contraction shows.
  const part_v growth = larger(times(agenda->contraction, constant_v(1 / ROUNDOFF)), constant_v(1));
  const part_v lost =
      only_where(!progress->b_is_zero,
                 underflow_error(order_of(system), size, survey->largest_column_scale,
                                 times(progress->unscale, times(progress->headroom, growth))));
  mask_v failure = or_failure(assessment->failure, !progress->b_is_finite, failure_b_not_finite);
  failure = or_failure(failure, !part_is_finite_v(size), failure_overflow);
  failure = or_failure(failure, !below(lost, HOPELESS), failure_underflow);
  failure = or_inaccurate(failure, !below(error, HOPELESS), survey->grew);
  assessment->failure = stops ? failure : assessment->failure;
  assessment->error = larger(assessment->error, only_where(stops, larger(error, lost)));
  corrects &= progress->running;
  progress->running &= goes_on;
  return corrects;
}

INLINE void judge_step(const System* system, const part_v found[SIZES], part_v quick,
                       AGREED Refinement* work) {
  AGREED Progress* progress = &work->progress;
  const Task task = progress->task;
  const mask_v was_running = progress->running;
  progress->corrects =
      task == NULL_SPACE
          ? judge_null_space(system, &work->survey, found, progress, &work->assessment)
      : task == PROBES ? judge_probe(&work->agenda, found, progress, &work->assessment)
                       : judge_column(system, &work->survey, &work->agenda, found, quick, progress,
                                      &work->assessment);
  progress->finishes = every_lane(task == SOLVE) & was_running & !progress->running;
  ++progress->round;
  if (!any_lane(progress->running))
    next_task(system, &work->agenda, work->assessment.failure, progress);
}

// Corrects x, and writes it to that column of X once it is finished.
INLINE void take_step(const System* system, const AGREED Progress* progress, int column) {
  const State state = system->state;
  const mask_v corrects = progress->corrects, finishes = progress->finishes;
  FOR_OWN_ROWS(system, row) {
    element_v x = entries(state, SOLUTION, row);
    x = choose_v(corrects, add_v(x, entries(state, CORRECTION, row)), x);
    set_entries(state, SOLUTION, row, x);
    if (!any_lane(finishes)) continue;
    write_lanes(system, system->x, row, column, finishes,
                rescale(x, sizes(state, COLUMN_SCALE, row), progress->unscale));
  }
}

STAGE void exact_residual(const System* RESTRICT system, bool wanted) {
  run_pass(system, EXACT_RESIDUAL, wanted);
}

// Starts from the survey, agenda and assessment of `agreed`, and leaves its findings in the last.
STAGE void refine(const System* RESTRICT given, AGREED Refinement* RESTRICT agreed) {
  if (decides(given)) {
    AGREED Progress* progress = &agreed->progress;
    progress->task = NULL_SPACE, progress->index = -1;
    progress->probe_total = progress->defect_total = constant_v(0);
    next_task(given, &agreed->agenda, agreed->assessment.failure, progress);
  }
  await_decision();
  while (any_team(given->team, agreed->progress.task != DONE)) {
    System system = afresh(given);
    AGREED Refinement* work = agreed + opaque_zero(given->team);
    const Task task = work->progress.task;
    const int index = work->progress.index;
    const bool starts = task != DONE && work->progress.round == 0;
    part_v largest[2];
    size_right_side(&system, starts && task == SOLVE, index, largest);
    if (starts && decides(&system))
      start_task(&work->survey, &work->agenda, largest, &work->progress);
    await_decision();
    if (starts) load_right_side(&system, &work->survey, &work->progress);
    synchronise();

    system = afresh(given);
    exact_residual(&system, task == NULL_SPACE || (task != DONE && !starts));
    synchronise();
    system = afresh(given);
    apply_inverse(&system, task != DONE);
    synchronise();

    system = afresh(given);
    work = agreed + opaque_zero(given->team);
    const part_v quick = quick_error(&system);
    part_v found[SIZES];
    measure_step(&system, &work->progress, found);
    if (task != DONE && decides(&system)) judge_step(&system, found, quick, work);
    await_decision();
    if (task != DONE) take_step(&system, &work->progress, index);
    rejoin();
  }
}
