// What follows an LU factorisation: judging the factors, and solving with them. A work-group is a
// team, and takes WIDTH columns of B at a time, one in each lane.
//
//   stage_estimate    one team estimates the condition, and rules out a singular matrix
//   stage_substitute  `groups` teams share the columns
//   stage_report      their findings are joined; `groups` teams fill a failed X with NaN
//
// Where loops are cut short, a launch has room for only a few solves. Then stage_estimate_turn does
// those of the estimate beforehand, one in each launch, and a launch of stage_substitute gives each
// team only one turn at the columns.
//
// A solution's error is the inverse times its residual b - Â·x. The estimate keeps W = Â⁻ᵀ·V and
// Z = Âᵀ·W for a few random V, so Wᵀ·b - Zᵀ·x projects that error on V in O(n). Only a column
// that this finds inaccurate is refined.
//
// The -D options are those of triangular.cl, numbers.cl, results.cl and common/element.cl.

#define LANES_HOLD COLUMNS_OF_B
#define STATE __global
#define STATE_IS_GLOBAL 1
#define HELD 0
#define TEAM GROUP
#define CREW 1
#include "elimination/refinement.cl"
#include "elimination/results.cl"
#include "elimination/triangular.cl"

#define SOLVES_BY_LANE (TEAM == 1 && WIDTH > 2 && !EMULATED)
#if SOLVES_BY_LANE
#include "elimination/cpu/one_column.cl"
#endif

// What stage_estimate leaves in the state, and what a team of stage_substitute finds. They are
// copied field by field, because Mesa 22's compiler crashes on a copy of the whole.
typedef struct {
  part rcond, error, contraction, largest_column_scale;
  part norm, scaled_norm, cautious_norm;  // the Estimate so far, after stage_estimate_turn
  Failure failure;
  Attempt attempt;
  int grew;
} Summary;
STATIC_ASSERT(summary_fits, sizeof(Summary) <= SUMMARY_BYTES);

typedef struct {
  part error;
  Failure failure;
} Finding;
STATIC_ASSERT(finding_fits, sizeof(Finding) <= FINDING_BYTES);

STAGE void apply_inverse(const System* RESTRICT system, bool wanted) {
#if SOLVES_BY_LANE
  for (int lane = 0; lane < system->few_columns; ++lane) solve_in_lane(system, lane);
  if (system->few_columns > 0) return;
#endif
  solve_with_factors(system, false);
}

// A row of W and then of -Z, each plane as PROJECTIONS reals.
INLINE __global real* projections_of(const System* system, int row, int which) {
  return system->projections + (2 * row + which) * PLANES * PROJECTIONS;
}

INLINE void keep_projections(const System* system, int row, int which, int first, element_v value) {
  const Planes_v x = {value};
  UNROLL for (int p = 0; p < PLANES; ++p)
      UNROLL for (int lane = 0; lane < min(WIDTH, PROJECTIONS); ++lane) {
    projections_of(system, row, which)[p * PROJECTIONS + first + lane] = x.lane[p][lane];
  }
}

INLINE element_v projection_at(const System* system, int row, int which, int index) {
  Planes x;
  UNROLL for (int p = 0; p < PLANES; ++p) x.plane[p] =
      projections_of(system, row, which)[p * PROJECTIONS + index];
  return broadcast(x.whole);
}

// The projections that are summed together.
#define AT_ONCE (EMULATED ? 1 : PLANES == 1 && TEAM == 1 ? 8 : 2)

INLINE part_v quick_error(const System* system) {
  part_v total = constant_v(0);
  int first = 0;
  do {
    element_v sums[AT_ONCE];
    UNROLL for (int p = 0; p < AT_ONCE; ++p) sums[p] = zero_v();
    FOR_OWN_ROWS(system, row) UNROLL for (int which = 0; which < 2; ++which) {
      const element_v x = entries(system->state, which ? CORRECTION : RIGHT_SIDE, row);
      UNROLL for (int p = 0; p < AT_ONCE; ++p) {
        sums[p] = multiply_add_v(projection_at(system, row, which, first + p), x, sums[p]);
      }
    }
    part_v parts[AT_ONCE * PARTS];
    UNROLL for (int v = 0; v < AT_ONCE * PARTS; ++v) parts[v] =
        part_of_entry(sums[v / PARTS], v % PARTS);
    combine(system->team, parts, AT_ONCE * PARTS, AT_ONCE * PARTS);
    UNROLL for (int v = 0; v < AT_ONCE * PARTS; ++v) total = plus(total, part_abs_v(parts[v]));
    first += AT_ONCE;
  } while (first < PROJECTIONS);
  // A projection is about 0.6 of the error's 2-norm, and the 1-norm is up to √n of that.
  return times(total, constant_v(1.5f / PROJECTIONS * sqrt((float)order_of(system))));
}

// Lower bounds on ‖X‖₁ and on ‖X̂‖₁, and a cautious guess at the latter.
typedef struct {
  part_v norm, scaled_norm, cautious_norm;
} Estimate;

INLINE part_v column_weight(const System* system, const Survey* survey, int row) {
  return over(sizes(system->state, COLUMN_SCALE, row), survey->largest_column_scale);
}

// Keeps W and Z, and sets RESIDUAL to the column of the identity that W shows to be X's largest.
// This is a step of Hager's estimator in each lane.
INLINE void project(const System* system, const Survey* survey, int first, Estimate* estimate) {
  const State state = system->state;
  enum { SCORE, LARGEST, SPREAD, COUNT };
  part_v found[COUNT] = {constant_v(0), constant_v(0), constant_v(0)};
#define SCORE_OF(w) \
  times(magnitude_v(w), over(sizes(state, ROW_SCALE, row), survey->largest_row_scale))
  FOR_OWN_ROWS(system, row) {
    const element_v w = entries(state, CORRECTION, state.steps[row]);
    keep_projections(system, row, 0, first, w);
    set_entries(state, SOLUTION, row, scale_v(w, sizes(state, ROW_SCALE, row)));
    set_entries(state, RIGHT_SIDE, row, zero_v());
    found[SCORE] = larger(found[SCORE], SCORE_OF(w));
    found[LARGEST] = larger(found[LARGEST], nan_as_infinity(magnitude_v(w)));
    found[SPREAD] = larger(found[SPREAD], over(constant_v(1), column_weight(system, survey, row)));
  }
  combine(system->team, found, COUNT, 0);
  const Range all_rows = {0, order_of(system)};
  subtract_product(system->team, state, transposed(system->a), all_rows, all_rows, SOLUTION,
                   RIGHT_SIDE);
  synchronise();
  FOR_OWN_ROWS(system, row) {
    keep_projections(system, row, 1, first,
                     scale_v(entries(state, RIGHT_SIDE, row), sizes(state, COLUMN_SCALE, row)));
    const mask_v is_best =
        !part_less_v(SCORE_OF(entries(state, CORRECTION, state.steps[row])), found[SCORE]);
    const element_v b = from_part_v(only_where(is_best, constant_v(1)));
    set_entries(state, RIGHT_SIDE, row, b);
    set_residual(state, row, b);
  }
#undef SCORE_OF
  // The weights can hide a nearly singular part of the matrix from W.
  estimate->scaled_norm = larger(estimate->scaled_norm, found[LARGEST]);
  estimate->cautious_norm = larger(
      estimate->cautious_norm,
      times(times(found[LARGEST], found[SPREAD]), constant_v(sqrt((float)order_of(system)))));
}

// CORRECTION is X̂ times RIGHT_SIDE, which has a 1 in the chosen row, or in several that tied.
INLINE void measure_column(const System* system, const Survey* survey, Estimate* estimate) {
  const State state = system->state;
  enum { WEIGHTED, PLAIN, CHOSEN, SCALE, COUNT };
  part_v found[COUNT] = {constant_v(0), constant_v(0), constant_v(0), constant_v(0)};
  FOR_OWN_ROWS(system, row) {
    const part_v size = modulus_v(entries(state, CORRECTION, row));
    const part_v chosen = real_part_v(entries(state, RIGHT_SIDE, row));
    found[WEIGHTED] =
        part_multiply_add_v(size, column_weight(system, survey, row), found[WEIGHTED]);
    found[PLAIN] = plus(found[PLAIN], size);
    found[CHOSEN] = plus(found[CHOSEN], chosen);
    found[SCALE] = larger(found[SCALE], times(chosen, sizes(state, ROW_SCALE, row)));
  }
  combine(system->team, found, COUNT, SCALE);
  estimate->norm = larger(estimate->norm, rescale_size(over(found[WEIGHTED], found[CHOSEN]),
                                                       survey->largest_column_scale, found[SCALE]));
  estimate->scaled_norm =
      larger(estimate->scaled_norm, nan_as_infinity(over(found[PLAIN], found[CHOSEN])));
}

// Each WIDTH of the projections, from `first` on, take a transposed solve and then a plain one.
INLINE void improve_estimate(const System* system, const Survey* survey, int first, bool transposes,
                             Estimate* estimate) {
  // The first of V is all ones, which suits an inverse whose entries have one sign.
  const mask_v probe = lane_indices() + first;
  if (transposes) FOR_OWN_ROWS(system, row) {
      const part_v v =
          part_choose_v(probe == 0, constant_v(0.75f), part_of_v(probe_entry(probe, (mask_v)row)));
      set_entries(system->state, RESIDUAL, row,
                  from_part_v(times(v, column_weight(system, survey, row))));
    }
  synchronise();
  solve_with_factors(system, transposes);
  if (transposes) {
    project(system, survey, first, estimate);
  } else {
    measure_column(system, survey, estimate);
  }
}

INLINE void join_lanes(Estimate* estimate) {
  estimate->norm = across_lanes(estimate->norm, false);
  estimate->scaled_norm = across_lanes(estimate->scaled_norm, false);
  estimate->cautious_norm =
      larger(across_lanes(estimate->cautious_norm, false), estimate->scaled_norm);
}

STAGE void estimate_norms(const System* RESTRICT system, const Survey* RESTRICT survey,
                          Estimate* RESTRICT result) {
  Estimate estimate = {constant_v(0), constant_v(0), constant_v(0)};
  int first = 0;
  bool transposes = true;
  do {
    improve_estimate(system, survey, first, transposes, &estimate);
    if (!transposes) first += WIDTH;
    transposes = !transposes;
  } while (first < PROJECTIONS);
  join_lanes(&estimate);
  *result = estimate;
}

INLINE void recall_estimate(const __global Summary* summary, Estimate* estimate) {
  estimate->norm = part_broadcast(summary->norm);
  estimate->scaled_norm = part_broadcast(summary->scaled_norm);
  estimate->cautious_norm = part_broadcast(summary->cautious_norm);
}

STAGE void take_estimate_turn(const System* RESTRICT system, Attempt attempt, int turn,
                              __global Summary* summary) {
  Survey survey;
  survey_matrix(system, attempt, &survey);
  Estimate estimate = {constant_v(0), constant_v(0), constant_v(0)};
  if (turn > 0) recall_estimate(summary, &estimate);
  improve_estimate(system, &survey, turn / 2 * WIDTH, turn % 2 == 0, &estimate);
  join_lanes(&estimate);

  if (system->team.rank != 0) return;
  summary->norm = part_in_lane(estimate.norm, 0);
  summary->scaled_norm = part_in_lane(estimate.scaled_norm, 0);
  summary->cautious_norm = part_in_lane(estimate.cautious_norm, 0);
  const mask_v earlier = turn > 0 ? (int)summary->failure : (int)no_failure;
  summary->failure = index_in_lane(or_cut_short(earlier, order_of(system)), 0);
}

INLINE Finding worst_lane(Assessment assessment) {
  Finding finding = {part_in_lane(across_lanes(assessment.error, false), 0), no_failure};
  UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
    finding.failure = max(finding.failure, index_in_lane(assessment.failure, lane));
  }
  return finding;
}

INLINE void add_finding(const __global Finding* finding, Assessment* assessment) {
  assessment->failure = max(assessment->failure, (mask_v)finding->failure);
  assessment->error = larger(assessment->error, part_broadcast(finding->error));
}

// stage_estimate and stage_substitute, which share their loop of refinement.
STAGE void estimate_or_substitute(System* RESTRICT system, bool estimates, Attempt attempt,
                                  int group, int groups, int turn, __global Summary* summary,
                                  __global Finding* finding) {
  Refinement work;
  Survey* survey = &work.survey;
  work.agenda = (Agenda){.null_space = 0,
                         .probes = 0,
                         .columns = every_lane(!estimates),
                         .first_column = (turn * groups + group) * WIDTH,
                         .column_step = LOOP_LIMIT ? system->b.first.cols : groups * WIDTH,
                         .inverse_norm = constant_v(1)};
  if (estimates) {
    survey_matrix(system, attempt, survey);
    Estimate estimate;
    if (LOOP_LIMIT) {
      recall_estimate(summary, &estimate);
      survey->failure = max(survey->failure, (mask_v)summary->failure);
    } else {
      estimate_norms(system, survey, &estimate);
    }
    const part_v expected = times(survey->rounding, estimate.scaled_norm);
    work.agenda.null_space = !below(times(survey->rounding, estimate.cautious_norm), DOUBTFUL);
    work.agenda.contraction = smaller(expected, constant_v(1));
    work.assessment = (Assessment){or_out_of_range(survey->failure, estimate.scaled_norm, survey),
                                   reciprocal_condition(survey, estimate.norm),
                                   smaller(expected, constant_v(HOPELESS / 2))};
  } else {
    survey->largest_row_scale = constant_v(1);
    survey->largest_column_scale = part_broadcast(summary->largest_column_scale);
    survey->grew = every_lane(summary->grew);
    work.agenda.contraction = part_broadcast(summary->contraction);
    work.assessment = (Assessment){(mask_v)summary->failure, constant_v(0), constant_v(0)};
  }
  refine(system, &work);

  if (system->team.rank != 0) return;
  work.assessment.failure = or_cut_short(work.assessment.failure, order_of(system));
  if (turn > 0) add_finding(finding, &work.assessment);
  const Finding worst = worst_lane(work.assessment);
  if (!estimates) {
    finding->error = worst.error;
    finding->failure = worst.failure;
    return;
  }
  summary->rcond = part_in_lane(work.assessment.rcond, 0);
  summary->error = worst.error;
  summary->contraction = part_in_lane(work.agenda.contraction, 0);
  summary->largest_column_scale = part_in_lane(survey->largest_column_scale, 0);
  summary->failure = worst.failure;
  summary->attempt = attempt;
  summary->grew = any_lane(survey->grew);
}

// With no findings, the report is that of the factors.
STAGE void report(const System* RESTRICT system, const Results* RESTRICT results, int group,
                  int groups, const __global Summary* summary, const __global char* findings,
                  int count, long step) {
  Assessment assessment = {(mask_v)summary->failure, part_broadcast(summary->rcond),
                           count == 0 ? part_broadcast(summary->error) : constant_v(0)};
  for (int i = 0; i < count; ++i)
    add_finding((const __global Finding*)(findings + i * step), &assessment);
  if (group == 0) write_results(system, results, &assessment, summary->attempt, every_lane(true));
  fill_with_nan(system, group * WIDTH, groups * WIDTH, assessment.failure != no_failure);
}

// On a CPU, a team that has its matrix to itself can run several stages, and then take another.
KERNEL substitute(ELIMINATION_PARAMETERS) {
  __local part_v exchange[TEAM > 1 ? EXCHANGE_SIZE : 1];
  const int n = a_shape.rows, slot = group_index() / stages.groups,
            group = group_index() % stages.groups;
  const long workspace_step = substitution_workspace(layout.length, sizeof(element_v));
  __global char* workspaces =
      OPEN_SCRATCH(char, workspace) + (long)slot * stages.groups * workspace_step;
  const int first = slot * stages.rounds, turn = LOOP_LIMIT ? stages.column : 0;
  int item = first;
  do {
    const Results results = OPEN_RESULTS(item);
    __global Summary* summary = (__global Summary*)(STATE_MEMORY(item) + layout.summary);
    __global char* own = workspaces + group * workspace_step;
    EliminationStage stage = stages.first;
    do {
      const Attempt attempt = stage <= stage_estimate ? job.first_attempt : summary->attempt;
      System system = {{index_in_group(), GROUP, exchange, 0},
                       open_state(STATE_MEMORY(item), layout),
                       n,
                       columns_in_order(OPEN(a, item), attempt),
                       OPEN(work, item),
                       OPEN_LANES(b, item),
                       OPEN_LANES(x, item),
                       1,
                       job.definite};
      system.x.first = rows_in_order(system.x.first, attempt);
      system.few_columns = stage == stage_substitute && x_shape.cols <= 2 ? x_shape.cols : 0;
      system.projections = system.state.elements;
      system.state.elements = (__global real*)(own + FINDING_BYTES);
      if (stage == stage_report) {
        report(&system, &results, group, stages.groups, summary, workspaces, stages.parts,
               workspace_step);
      } else if (LOOP_LIMIT && stage == stage_estimate_turn) {
        take_estimate_turn(&system, attempt, turn, summary);
      } else {
        estimate_or_substitute(&system, stage == stage_estimate, attempt, group, stages.groups,
                               turn, summary, (__global Finding*)own);
      }
    } while (TEAM == 1 && ++stage <= stages.last);
  } while (TEAM == 1 && ++item < first + min(stages.rounds, a_shape.batch - first));
}
