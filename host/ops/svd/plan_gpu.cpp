#include <algorithm>

#include "host/ops/svd/plan.hpp"
#include "host/plan/gpu_pace.hpp"

namespace cltile::plan {
namespace {

// In floats. A GPU's arithmetic on wider elements is slower than their size alone would make it.
Count cost_of_svd_step(const Target& target, Type type, Count bytes) {
  return bytes * target.element_bytes(type) / 16;
}

bool suits_one_gpu_group(const Target& target, Type type, Count bytes, Count work_items) {
  const bool fills_device = 2 * work_items >= busy_work_items(target);
  return target.loop_limit == 0 &&
         cost_of_svd_step(target, type, bytes) <= (fills_device ? 512 * 512 : 180 * 180);
}

// Cutting a launch into fewer work-groups does not shorten the path of one.
Count svd_steps_at_once(const Target& target, Type type, Count bytes) {
  return divide_up(Count{1} << 23, cost_of_svd_step(target, type, bytes));
}

// Both kernels wait on memory or on division, so a visit to an element costs as 128 products.
Count svd_groups_at_once(const Target& target, Type type, Count group_size, Count visits) {
  return groups_per_launch(target, type, group_size, 128 * static_cast<double>(visits));
}

}  // namespace

const SvdPlanner gpu_svd_planner{
    .has_teams = true,
    .chains = 1,
    // A block is short work for one work-group.
    .block_rows = [](Count row_bytes) { return std::min<Count>(64 * kibibyte / row_bytes, 2048); },
    .balanced_blocks = [](const Target&, Count count) { return count; },
    .suits_one_group = suits_one_gpu_group,
    .steps_at_once = svd_steps_at_once,
    // Each team's share of w is one more term for the single work-group that finds a reflection.
    .most_teams = [](const Target&, Count) { return Count{64}; },
    .groups_at_once = svd_groups_at_once,
    .scratch_goal = [](const Target& target) { return target.compute_units() * 256 * kibibyte; }};

}  // namespace cltile::plan
