// What the host and the kernels of update_inverse/ agree on.
#pragma once

#include "abi/abi.h"

ABI_BEGIN

// A matrix of one tile takes all stages in one launch. One of several takes a launch for each.
ENUM(UpdateStage){update_project, update_apply, update_judge};

typedef struct {
  int tile_rows, tile_cols;
  int team;    // the work-items that share a tile
  int rounds;  // on a CPU, the matrices of one tile that a team takes in turn
} UpdateCut;

typedef struct {
  UpdateStage first, last;
  float roundoff;
  int first_report;  // of the first matrix of this launch; negative for no reports
} UpdateJob;

// Each team has a column of `slots`: its sums, then two vectors for each side of its tile.
enum { SLOT_SUMS = 8 };

static inline i64 slot_length(UpdateCut cut) {
  return SLOT_SUMS + 2 * ((i64)cut.tile_rows + cut.tile_cols);
}

// With x and y times their factors, the inverse X becomes shrink·(X − X·x·yᵀ·X / (1 + yᵀ·X·x)).
// A report is three words, as in cltile_device_report.
#define UPDATE_INVERSE_PARAMETERS                                                    \
  INPUT(x), INPUT(y), OUTPUT(inverse), COEFFICIENT(x_factor), COEFFICIENT(y_factor), \
      COEFFICIENT(shrink), OUTPUT(slots), BUFFER(int, reports), UpdateCut cut, UpdateJob job
SIGNATURE(update_inverse, UPDATE_INVERSE_PARAMETERS);

ABI_END
