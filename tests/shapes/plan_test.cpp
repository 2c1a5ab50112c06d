// The CPU's planners: both sides of each rule, and bounds that hold for any problem.
#include "host/ops/gemm/plan.hpp"
#include "host/ops/rank1/plan.hpp"
#include "tests/shapes/cpus.hpp"

namespace cltile::test {
namespace {

using plan::Count;
using plan::Shape;

Shape stored_as(Layout layout, Count rows, Count cols, Count batch = 1) {
  return layout == col_major ? Shape::column_major(rows, cols, batch)
                             : Shape::column_major(cols, rows, batch).transposed();
}

struct Request {
  Count m, n, k;
  Layout a = col_major, b = col_major;
  Count batch = 1;
  Type type = Type::float32;
  Cpu cpu = avx2;

  plan::GemmProblem problem() const {
    return {type, stored_as(a, m, k, batch), stored_as(b, k, n, batch),
            Shape::column_major(m, n, batch)};
  }
};

plan::GemmPlan planned(const Request& request) {
  const DeviceFacts facts = facts_of(request.cpu);
  return plan::plan_gemm(plan::make_target(facts), request.problem());
}

std::string_view kernel_for(const Request& request) {
  return planned(request).product.kernel.name();
}

TEST(CpuPlan, TakesSquaresForProductsLowerThanAVector) {
  EXPECT_EQ(kernel_for({7, 7, 20}), "gemm_small");
  EXPECT_EQ(kernel_for({8, 7, 20}), "gemm_cpu");
  EXPECT_EQ(kernel_for({7, 8, 20}), "gemm_cpu");
  EXPECT_EQ(kernel_for({7, 1000, 7}), "gemm_small");
  EXPECT_EQ(kernel_for({7, 1000, 8}), "gemm_cpu");
  EXPECT_EQ(kernel_for({.m = 4, .n = 4, .k = 4, .type = Type::float64}), "gemm_small");
  EXPECT_EQ(kernel_for({.m = 5, .n = 4, .k = 4, .type = Type::float64}), "gemm_cpu");
}

TEST(CpuPlan, TakesWholeProductsFromADeepBatchOfSmallRealOnes) {
  EXPECT_EQ(kernel_for({.m = 2, .n = 5, .k = 128, .batch = 32}), "gemm_batch");
  EXPECT_NE(kernel_for({.m = 2, .n = 5, .k = 128, .batch = 31}), "gemm_batch");
  EXPECT_NE(kernel_for({.m = 2, .n = 5, .k = 129, .batch = 32}), "gemm_batch");
  EXPECT_NE(kernel_for({9, 9, 9, row_major, col_major, 32}), "gemm_batch");
  EXPECT_NE(kernel_for({9, 9, 9, col_major, col_major, 32, Type::complex64}), "gemm_batch");
  EXPECT_TRUE(planned({1, 9, 9, col_major, row_major, 32}).transposes);
}

TEST(CpuPlan, TakesDotProductsWhereBothOperandsRunAlongALongK) {
  EXPECT_EQ(kernel_for({500, 7, 224, row_major}), "gemm_dot");
  EXPECT_EQ(kernel_for({500, 7, 223, row_major}), "gemm_cpu");
  EXPECT_EQ(kernel_for({500, 8, 5000, row_major}), "gemm_cpu");
  EXPECT_EQ(kernel_for({500, 7, 5000, col_major}), "gemm_cpu");
  EXPECT_EQ(kernel_for({500, 7, 5000, row_major, row_major}), "gemm_cpu");
  EXPECT_EQ(kernel_for({500, 24, 5000, row_major, col_major, 1, Type::float16}), "gemm_dot");
  EXPECT_EQ(kernel_for({500, 25, 5000, row_major, col_major, 1, Type::float16}), "gemm_cpu");
}

TEST(CpuPlan, TurnsAThinProductSoThatItsLongOperandStreams) {
  EXPECT_TRUE(planned({24, 3000, 32, col_major, row_major}).transposes);
  EXPECT_FALSE(planned({25, 3000, 32, col_major, row_major}).transposes);
  EXPECT_FALSE(planned({24, 3000, 31, col_major, row_major}).transposes);
  EXPECT_FALSE(planned({24, 3000, 32, col_major, col_major}).transposes);
  EXPECT_TRUE(planned({3000, 24, 32, row_major}).transposes);
  EXPECT_FALSE(planned({3000, 24, 32, col_major}).transposes);
  EXPECT_TRUE(planned({4, 100, 40}).transposes);
  EXPECT_FALSE(planned({5, 100, 40}).transposes);
}

TEST(CpuPlan, PacksOnlyWhatItMustOrReadsOftenFromAfar) {
  EXPECT_FALSE(planned({64, 64, 128}).cut.packs_a);
  EXPECT_TRUE(planned({64, 64, 129}).cut.packs_a);
  EXPECT_FALSE(planned({3000, 24, 3000}).cut.packs_a);
  EXPECT_TRUE(planned({3000, 25, 3000}).cut.packs_a);
  EXPECT_TRUE(planned({32, 32, 32, row_major}).cut.packs_a);
  EXPECT_FALSE(planned({.m = 32, .n = 24, .k = 32, .type = Type::complex64}).cut.packs_a);
  EXPECT_TRUE(planned({.m = 32, .n = 25, .k = 32, .type = Type::complex64}).cut.packs_a);
  EXPECT_FALSE(planned({1000, 1000, 1000}).cut.packs_b);
  EXPECT_FALSE(planned({64, 64, 128, col_major, row_major}).cut.packs_b);
  EXPECT_TRUE(planned({64, 64, 129, col_major, row_major}).cut.packs_b);
  EXPECT_TRUE(planned({.m = 32, .n = 32, .k = 32, .type = Type::float16}).cut.packs_b);
  EXPECT_EQ(planned({32, 32, 32}).workspace_bytes, 0);
}

TEST(CpuPlan, SplitsKOnlyWhereItIsMuchLongerThanTheSidesOfC) {
  EXPECT_EQ(planned({200, 200, 208 * 8}).cut.parts, 2);
  EXPECT_EQ(planned({200, 200, 208 * 8 - 1}).cut.parts, 1);
  EXPECT_EQ(planned({.m = 2, .n = 2, .k = 16384, .cpu = {8, 1}}).cut.parts, 1);
  EXPECT_EQ(planned({.m = 2, .n = 2, .k = 16385, .cpu = {8, 1}}).cut.parts, 2);
}

TEST(CpuPlan, LeavesColumnsWholeWhereKIsShort) {
  EXPECT_EQ(planned({800, 600, 64}).cut.tile_rows, 800);
  EXPECT_EQ(planned({800, 600, 65}).cut.tile_rows, 400);
}

TEST(CpuPlan, WakesAsManyCoresAsTheWorkPaysFor) {
  EXPECT_EQ(planned({32, 32, 32}).product.groups, 1);
  EXPECT_EQ(planned({128, 128, 128}).product.groups, 2);
  EXPECT_EQ(planned({.m = 1536, .n = 1536, .k = 512, .cpu = avx512}).product.groups, 12);
  EXPECT_EQ(planned({.m = 1344, .n = 1344, .k = 512, .cpu = neon}).product.groups, 7);
}

TEST(CpuPlan, StaysWithinItsScratchAndCoversKForAnyProblem) {
  Random random(1);
  for (int round = 0; round < 20000; ++round) {
    const auto up_to_bits = [&](unsigned bits) {
      return static_cast<Count>(1 + random() % (Count{1} << random() % (bits + 1)));
    };
    const auto layout = [&] { return random() % 2 == 0 ? col_major : row_major; };
    Cpu cpu = std::array{avx2, avx512, neon}[round % 3];
    cpu.cores = static_cast<unsigned>(up_to_bits(8));
    const Request request{up_to_bits(20),
                          up_to_bits(20),
                          up_to_bits(30),
                          layout(),
                          layout(),
                          up_to_bits(round % 2 * 12),
                          all_types[round % all_types.size()],
                          cpu};
    const plan::GemmPlan plan = planned(request);
    ASSERT_GE(plan.product.groups, 1) << round;
    const DeviceFacts facts = facts_of(cpu);
    ASSERT_THAT(plan::gemm_kernels(plan::make_target(facts), request.type),
                testing::Contains(plan.product.kernel))
        << "a bundle would lack it";
    ASSERT_LE(plan.workspace_bytes + plan.sums_bytes, plan::gemm_scratch_limit) << round;
    ASSERT_EQ(plan::divide_up(request.k, plan.cut.part_depth), plan.cut.parts) << round;
  }
}

TEST(Rank1Plan, RunsFlatOverManyShortColumnsWithNoGaps) {
  const DeviceFacts facts = facts_of(avx2);
  const auto kernel = [&](const Shape& a) {
    return plan::plan_rank1(plan::make_target(facts), Type::float32, a).launch.kernel.name();
  };
  EXPECT_EQ(kernel(Shape::column_major(64, 256)), "rank1_flat");
  EXPECT_EQ(kernel(Shape::column_major(65, 256)), "rank1_update");
  EXPECT_EQ(kernel(Shape::column_major(64, 255)), "rank1_update");
  EXPECT_EQ(kernel(Shape::column_major(64, 256).block(0, 0, 63, 256)), "rank1_update");
}

}  // namespace
}  // namespace cltile::test
