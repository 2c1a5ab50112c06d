// However large the first call, its self-test runs the same kernels on a small problem.
#include <cmath>

#include "host/fallback/sample.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/copy/self_test.hpp"
#include "host/ops/gemm/plan.hpp"
#include "host/ops/gemm/self_test.hpp"
#include "host/ops/rank1/plan.hpp"
#include "host/ops/rank1/self_test.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {
namespace {

struct PlannedProduct : fallback::Product {
  auto plan(const plan::Target& target) const {
    return plan::plan_gemm(target, {c.type, a.shape, b.shape, c.shape});
  }
};

struct PlannedUpdate : fallback::Update {
  auto plan(const plan::Target& target) const { return plan::plan_rank1(target, a.type, a.shape); }
};

struct PlannedCopy : fallback::Copy {
  auto plan(const plan::Target& target) const {
    return plan::plan_copy(target, from.type, from.shape, to.type, to.shape);
  }
};

DeviceFacts imagined_device(DeviceKind kind, Vendor vendor, unsigned compute_units) {
  DeviceFacts facts;
  facts.kind = kind;
  facts.vendor = vendor;
  facts.compute_units = compute_units;
  facts.max_group_size = 256;
  facts.local_memory = 48 << 10;
  facts.global_memory = facts.max_allocation = std::uint64_t{1} << 35;
  facts.fp32 = facts.fp64 = {true, true, true, kind == DeviceKind::cpu ? 8U : 1U};
  facts.intel_subgroups = kind == DeviceKind::gpu && vendor == Vendor::intel;
  if (facts.intel_subgroups) facts.subgroup_sizes = {8, 16, 32};
  return facts;
}

template <class Step>
void expect_a_small_sample(const Step& step, const plan::Target& target) {
  const auto [rows, cols, depth, batch] = step.extents();
  SCOPED_TRACE(testing::Message() << step.name << ' ' << name_of(target.family) << ' '
                                  << name_of(step.type()) << ' ' << rows << "×" << cols << "×"
                                  << depth << " in a batch of " << batch);
  const auto sample = fallback::sample_for(step, target, step.plan(target).launches());
  ASSERT_TRUE(sample.has_value());
  EXPECT_LE(sample->extents.volume(), 1 << 22);
}

TEST(Samples, AProblemThatCannotShrinkIsItsOwn) {
  const auto extents = fallback::sample_extents(
      {.rows = 9000, .cols = 9000, .batch = 1},
      [](const auto& tried) { return tried.rows >= 9000 && tried.cols >= 9000; });
  ASSERT_TRUE(extents.has_value());
  EXPECT_EQ(std::pair(extents->rows, extents->cols),
            std::pair(plan::Count{9000}, plan::Count{9000}));
}

TEST(Samples, StaySmallForAnyProblemOnAnyFamily) {
  Random random(11);
  const auto size = [&](double bits) {
    const auto drawn = std::lround(std::exp2(std::uniform_real_distribution(0.0, bits)(random)));
    return random() % 3 == 0 ? plan::round_up(drawn, 64) : drawn;
  };
  for (const DeviceFacts& facts : {imagined_device(DeviceKind::cpu, Vendor::amd, 64),
                                   imagined_device(DeviceKind::gpu, Vendor::intel, 96),
                                   imagined_device(DeviceKind::gpu, Vendor::nvidia, 132)}) {
    const plan::Target target = plan::make_target(facts);
    for (std::size_t round = 0; round < 300; ++round) {
      const Type type = all_types[round % all_types.size()];
      const bool is_batch = round % 4 == 0;
      const plan::Count batch = is_batch ? size(20) : 1;
      const plan::Count m = size(is_batch ? 7 : 16) + 1;
      const plan::Count n = size(is_batch ? 7 : 16);
      const plan::Count k = size(is_batch ? 7 : 20);
      const auto matrix = [&](plan::Count rows, plan::Count cols, bool by_rows) {
        if (by_rows) std::swap(rows, cols);
        const auto gap = [&] { return random() % 2 == 0 ? 0 : size(12); };
        const plan::Count top = gap();
        plan::Shape shape =
            plan::Shape::column_major(top + rows + gap(), cols, batch).block(top, 0, rows, cols);
        shape.batch_step += gap();
        return runtime::Operand{nullptr, type, by_rows ? shape.transposed() : shape};
      };
      const runtime::Operand output = matrix(m, n, false);
      expect_a_small_sample(
          PlannedProduct{{1, matrix(m, k, round % 3 == 0), matrix(k, n, round % 7 < 3), 0, output}},
          target);
      expect_a_small_sample(PlannedCopy{{matrix(m, n, round % 3 == 0), output}}, target);
      expect_a_small_sample(PlannedUpdate{{1, matrix(m, 1, true), matrix(n, 1, true), output,
                                           plan::Region::whole, false}},
                            target);
    }
  }
}

}  // namespace
}  // namespace cltile::test
