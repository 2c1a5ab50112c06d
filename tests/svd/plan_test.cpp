#include "host/ops/svd/plan.hpp"

#include <gtest/gtest.h>

#include <random>

#include "host/plan/recorded_gpus.hpp"

namespace cltile::plan {
namespace {

// The elements that one work-item and one enqueue visit, as the kernel's loops count them.
void expect_short_steps(const RecordedGpu& gpu, const Reduction& reduction, Count group_size) {
  const abi::SvdBlocks& blocks = reduction.blocks;
  for (const auto& [phases, groups_at_once] : reduction.steps) {
    const bool is_reflection =
        phases.first == phases.last && phases.first % 2 == 0 && phases.first >= abi::SVD_REFLECT;
    const Count done = std::max(phases.first - abi::SVD_REFLECT, 0) / 2;
    const Count shares = blocks.count > 1 ? 0 : phases.teams;
    const Count columns = is_reflection ? 4 + shares : divide_up(blocks.n - done, phases.groups);
    const Count visits = (blocks.height - done) * columns * ((phases.last - phases.first) / 2 + 1);
    ASSERT_LE(visits / group_size, 1 << 20) << gpu.name;
    const Count groups = std::min(groups_at_once, Count{blocks.count} * phases.groups);
    ASSERT_GT(groups, 0);
    ASSERT_LE(static_cast<double>(visits * groups), gpu.float_gflops * 1e6) << gpu.name;
  }
}

TEST(SingularValuesPlans, LaunchesStayShortForAnyNumberOfRows) {
  std::mt19937 random(5);
  for (const RecordedGpu& gpu : recorded_gpus) {
    const DeviceFacts facts = gpu.facts();
    for (int round = 0; round < 30; ++round) {
      const Count n = 1 + static_cast<Count>(random() % (round % 2 == 0 ? 8 : 1000));
      const Count m = std::max(n, (Count{1} << (29 - random() % 12)) / n);
      const auto plan = plan_singular_values(make_target(facts), {Type::float32, m, n, 1});
      Count rows = m;
      for (const Reduction& reduction : plan.reductions) {
        EXPECT_GE(Count{reduction.blocks.count} * reduction.blocks.height, rows);
        expect_short_steps(gpu, reduction, plan.bidiagonalise.kernel.group_size());
        rows = reduction.blocks.count * n;
      }
      EXPECT_EQ(rows, n);
    }
  }
}

}  // namespace
}  // namespace cltile::plan
