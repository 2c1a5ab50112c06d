#include "host/ops/svd/plan.hpp"
#include "host/plan/shape.hpp"

namespace cltile::plan {

const SvdPlanner cpu_svd_planner{
    .has_teams = false,
    .chains = 4,
    // A block fits a core's cache.
    .block_rows = [](Count row_bytes) { return 512 * kibibyte / row_bytes; },
    .balanced_blocks =
        [](const Target& target, Count count) {
          return count > target.compute_units() ? round_up(count, target.compute_units()) : count;
        },
    .suits_one_group =
        [](const Target& target, Type, Count bytes, Count work_items) {
          return work_items >= target.compute_units() || bytes <= 3 * mebibyte / 2;
        },
    .steps_at_once = [](const Target&, Type, Count) { return max_extent + 1; },
    .most_teams = [](const Target& target,
                     Count blocks) { return divide_up(target.compute_units(), blocks); },
    .groups_at_once = [](const Target&, Type, Count, Count) { return Count{0}; },
    .scratch_goal = [](const Target&) { return 64 * mebibyte; }};

}  // namespace cltile::plan
