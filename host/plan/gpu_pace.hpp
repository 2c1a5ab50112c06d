// How much work fills a GPU, and how much it may be given at once. Both are rough on purpose.
#pragma once

#include "host/plan/target.hpp"

namespace cltile::plan {

/// Reading and writing an element of the widest type, in float multiply-adds.
inline constexpr double access_weight = 128;

/// The work-items that keep the device's arithmetic busy, when each has independent sums.
Count busy_work_items(const Target& target);

/// The multiply-adds of one launch that stays well under a display's hang check.
double launch_budget(const Target& target, Type type);

/// Launch::groups_at_once for groups that each take as long as `group_work` multiply-adds.
Count groups_per_launch(const Target& target, Type type, Count group_size, double group_work);

}  // namespace cltile::plan
