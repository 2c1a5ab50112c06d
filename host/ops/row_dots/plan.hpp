// Plans for row_dots.
#pragma once

#include <vector>

#include "abi/row_dots.h"
#include "host/plan/sweep.hpp"

namespace cltile::plan {

/// A and B have one size, and no side is empty.
struct RowDotsProblem {
  Type type;
  Shape a, b;

  Count rows() const { return Count{a.rows} * a.batch; }
};

struct RowDotsPlan : SweepPlan {
  int lanes = 1;
};

RowDotsPlan plan_row_dots(const Target& target, const RowDotsProblem& problem);

/// Whether the rows are so long and so few that they must be split, as gemm does.
bool splits_rows(const Target& target, const RowDotsProblem& problem);

std::vector<KernelSpec> row_dots_kernels(const Target& target, Type type);

}  // namespace cltile::plan
