// Plans for rank-1 updates.
#pragma once

#include <cstdint>
#include <vector>

#include "host/plan/sweep.hpp"

namespace cltile::plan {

/// The part of A that is updated. Mirrors rank1/update.cl.
enum class Region : std::int32_t { whole, upper, lower };

/// `a` does not run along rows.
SweepPlan plan_rank1(const Target& target, Type type, const Shape& a);

/// Whether x should first be copied side by side, because A's columns would gather it too often.
bool gathers_x_first(const Shape& x, const Shape& a);

/// Every kernel that `plan_rank1` can choose.
std::vector<KernelSpec> rank1_kernels(const Target& target, Type type);

}  // namespace cltile::plan
