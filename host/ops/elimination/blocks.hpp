// Blocked elimination as a GPU runs it: small kernels for the blocks, and gemm for the rest.
#pragma once

#include "host/ops/elimination/run.hpp"

namespace cltile::ops {

/// The columns of n rows that each matrix needs in the workspace.
plan::Count workspace_columns(const EliminationRun& run);

/// Factors or inverts the scaled matrices in `run.work`. Of a definite inverse, it gives only the
/// lower triangle.
void eliminate_over_gemm(const EliminationRun& run, const runtime::Lease& workspace);

}  // namespace cltile::ops
