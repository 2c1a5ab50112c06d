// Plans for rank-1 updates.
#pragma once

#include <vector>

#include "abi/rank1.h"
#include "host/plan/sweep.hpp"

namespace cltile::plan {

using abi::Region;

/// `a` does not run along rows.
SweepPlan plan_rank1(const Target& target, Type type, const Shape& a);

/// Whether x should first be copied side by side, because A's columns would gather it too often.
bool gathers_x_first(const Shape& x, const Shape& a);

/// Every kernel that `plan_rank1` can choose.
std::vector<KernelSpec> rank1_kernels(const Target& target, Type type);

}  // namespace cltile::plan
