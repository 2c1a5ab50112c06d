// What the host and the kernels of refine/ agree on.
#pragma once

#include "abi/elimination.h"

ABI_BEGIN

ENUM(NewtonStage){newton_start, newton_measure, newton_decide, newton_advance, newton_symmetrise};

typedef struct {
  NewtonStage stage;
  int round;
} NewtonStep;

// For each matrix, and in parts for each of its columns: see refine/state.cl and refine/newton.cl.
enum { NEWTON_STATE_BYTES = 24, COLUMN_NORM_PARTS = 2 };

// `ended` has an int for each matrix. Where gemm finds the residuals, `scaled` receives Â and `l`
// the identity; otherwise they have no rows.
// `scales` has those of A's rows and then of its columns, or no rows if they are all 1.
#define NEWTON_STAGE_PARAMETERS                                                        \
  INPUT(a), OUTPUT(x), INPUT(scales), OUTPUT(scaled), OUTPUT(y), OUTPUT(l), OUTPUT(d), \
      SCRATCH(states), SCRATCH(ended), SCRATCH(norms), SCRATCH(reports),               \
      BUFFER(ReportForDevice, device_reports), EliminationJob job, NewtonStep step, Sweep sweep
SIGNATURE(newton_stage, NEWTON_STAGE_PARAMETERS);

#define INVERSE_RESIDUAL_PARAMETERS \
  INPUT(y), INPUT(a), INPUT(scales), OUTPUT(l), SCRATCH(ended), Sweep sweep
SIGNATURE(inverse_residual, INVERSE_RESIDUAL_PARAMETERS);

ABI_END
