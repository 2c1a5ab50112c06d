// Plans for add.
#pragma once

#include <vector>

#include "abi/add.h"
#include "host/plan/sweep.hpp"

namespace cltile::plan {

/// The shapes have one size, and C does not run along rows.
struct AddShapes {
  Shape a, b, c;
};

/// The same elements in longer columns, where all three matrices go on without a gap.
AddShapes with_long_columns(AddShapes shapes);

/// Whether C has long columns without gaps, and is too large to stay in a CPU's caches.
bool outgrows_cache(Type type, const AddShapes& shapes);

SweepPlan plan_add(const Target& target, Type type, const AddShapes& shapes);

std::vector<KernelSpec> add_kernels(const Target& target, Type type);

}  // namespace cltile::plan
