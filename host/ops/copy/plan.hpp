// Plans for copy and fill.
#pragma once

#include <vector>

#include "abi/copy.h"
#include "host/plan/sweep.hpp"

namespace cltile::plan {

SweepPlan plan_copy(const Target& target, Type from_type, const Shape& from, Type to_type,
                    const Shape& to);
SweepPlan plan_fill(const Target& target, Type type, const Shape& shape);

/// Every kernel that those can choose for a destination of this type.
std::vector<KernelSpec> copy_kernels(const Target& target, Type type);
/// Those that convert no type.
std::vector<KernelSpec> same_type_copy_kernels(const Target& target, Type type);

}  // namespace cltile::plan
