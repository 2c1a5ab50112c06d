// What the host and the kernels of elimination/ agree on.
#pragma once

#include "abi/abi.h"

ABI_BEGIN

ENUM(Goal){goal_inverse, goal_solution, goal_factors};

// Why a matrix has no result. Where several causes hold, the last is reported.
ENUM(Failure){no_failure,           failure_underflow, failure_overflow,     failure_b_not_finite,
              failure_singular,     failure_growth,    failure_not_definite, failure_not_symmetric,
              failure_a_not_finite, failure_cut_short};

// Growth of the pivots depends on the order of the columns. The first two attempts give up when
// they see it, and the last makes the best of it.
ENUM(Attempt){attempt_natural, attempt_reversed, attempt_last};

typedef struct {
  Goal goal;
  Attempt first_attempt, last_attempt;
  int keeps_input;   // whether a failure in place leaves A, instead of NaN
  int first_report;  // of the first matrix of this launch
  int reports_to_host, reports_to_device;
  int definite;  // whether A is Hermitian positive definite, and its factors are L·D·Lᴴ
} EliminationJob;

// These are laid out as cltile_report and cltile_device_report. The host's `info` has the Failure
// in its upper bits, and its numbers are the bits of doubles.
enum { FAILURE_SHIFT = 24 };
typedef struct {
  int info, padding;
  u64 rcond, error;
} ReportForHost;
typedef struct {
  int info;
  float rcond, error;
} ReportForDevice;

// The O(n) state of one matrix: see elimination/state.cl.
enum {
  SIZE_VECTORS = 10,
  INDEX_VECTORS = 3,
  WORK_VECTORS = 5,
  PROJECTIONS = 8,
  SUMMARY_BYTES = 128
};

typedef struct {
  i64 start, step;  // in bytes: of the first matrix's, and to the next; zero where all share one
  i64 indices, summary, elements;  // from the start, where the sizes lie
  i64 length;                      // n, rounded up to whole vectors
} StateLayout;

// The elements are the work vectors of an inverse, or the projections that go with factors.
static inline StateLayout state_layout(i64 length, i64 part_bytes, i64 parts, int has_factors) {
  const i64 indices = SIZE_VECTORS * length * part_bytes;
  const i64 summary = (indices + INDEX_VECTORS * length * 4 + 63) / 64 * 64;
  const i64 elements = summary + SUMMARY_BYTES;
  const i64 vectors = has_factors ? 2 * PROJECTIONS : WORK_VECTORS;
  const i64 bytes = (elements + vectors * length * parts * part_bytes + 63) / 64 * 64;
  const StateLayout layout = {0, bytes, indices, summary, elements, length};
  return layout;
}

// The passes over a matrix that is too large for one work-group: see elimination/stages.cl.
// Only a definite inverse has the three after `stage_eliminate`. The stages from
// `stage_estimate_turn` on are those of elimination/substitute.cl.
ENUM(EliminationStage){stage_maxima,        stage_balance,       stage_choose,     stage_load,
                       stage_eliminate,     stage_invert_factor, stage_multiply,   stage_mirror,
                       stage_draw,          stage_measure,       stage_residual,   stage_correction,
                       stage_assess,        stage_unscale,       stage_reverse,    stage_transpose,
                       stage_estimate_turn, stage_estimate,      stage_substitute, stage_report};

typedef struct {
  EliminationStage first, last;
  int groups;         // for each matrix
  int rounds;         // on a CPU, the matrices or runs of matrices that a work-group takes in turn
  int column, width;  // of the block of columns, for stage_eliminate; or a turn of substitute.cl
  int parts;  // the panels in a CPU's workspace; for stage_report, the groups that stage_substitute
              // had
} Stages;

// An operand that a job does not use has no rows. `work` holds the matrix under elimination.
#define ELIMINATION_PARAMETERS                                                          \
  INPUT(a), INPUT(b), OUTPUT(x), OUTPUT(work), OUTPUT(log_modulus), OUTPUT(det_sign),   \
      OUTPUT(scales), SCRATCH(reports), BUFFER(ReportForDevice, device_reports),        \
      BUFFER(char, states), StateLayout layout, SCRATCH(workspace), EliminationJob job, \
      Stages stages
SIGNATURE(elimination, ELIMINATION_PARAMETERS);

// Each panel starts at the pivot row of its first column, which is step `first`.
typedef struct {
  int first;
  int candidates;  // the rows that may become pivot rows; any after them only get multipliers
} PanelPlace;

#define FACTOR_PANEL_PARAMETERS \
  OUTPUT(panel), BUFFER(char, states), StateLayout layout, PanelPlace place
SIGNATURE(factor_panel, FACTOR_PANEL_PARAMETERS);

typedef struct {
  int first;       // the step of the first pivot
  int own_column;  // where the factored columns lie among those of `rows`
} PivotRowsPlace;

#define PIVOT_ROWS_PARAMETERS                                                              \
  INPUT(factors), OUTPUT(rows), OUTPUT(forward), BUFFER(char, states), StateLayout layout, \
      PivotRowsPlace place
SIGNATURE(solve_pivot_rows, PIVOT_ROWS_PARAMETERS);

// The workspace of elimination/cpu/blocked.cl, in bytes. It starts with a counter for each launch.
typedef struct {
  i64 panels, panel_bytes, bands, band_bytes, size;
} CpuWorkspace;

// A panel has an odd number of columns, so that its rows spread over the cache.
static inline CpuWorkspace cpu_elimination_workspace(i64 n, i64 width, i64 sliver_rows, i64 strip,
                                                     i64 lanes, i64 element_bytes, i64 panels,
                                                     i64 groups) {
  const i64 counters = (n / width + 2) * 4 / 64 * 64 + 64;
  const i64 panel = (n + sliver_rows - 1) / sliver_rows * sliver_rows *
                    ((width + strip - 1) / strip * strip | 1) * element_bytes;
  const i64 rows = width * strip * lanes * element_bytes;
  const CpuWorkspace workspace = {counters, panel, counters + panels * panel, rows,
                                  counters + panels * panel + groups * rows};
  return workspace;
}

// What a work-group of elimination/substitute.cl found, at the start of its workspace.
enum { FINDING_BYTES = 64 };

static inline i64 substitution_workspace(i64 length, i64 vector_bytes) {
  return FINDING_BYTES + (WORK_VECTORS * length * vector_bytes + 63) / 64 * 64;
}

ABI_END
