// llvmpipe leaves a work-item's loops after 65535 turns. Long jobs must be right there, or refused.
#include "host/ops/elimination/plan.hpp"
#include "host/ops/gemm/plan_block.hpp"
#include "host/ops/svd/plan.hpp"
#include "tests/support/products.hpp"

namespace cltile::test {
namespace {

class LongLoops : public testing::TestWithParam<Type> {};

// Small integers make every sum exact, so a single missing term shows.
TEST_P(LongLoops, EdgeProductsLoseNoTerm) {
  for (const auto& [side, k] : {std::array<std::size_t, 2>{1, 70'000}, {3, 70'000}, {66, 4'100}}) {
    HostMatrix a(side, k, 1);
    HostMatrix b(k, side);
    HostMatrix expected(side, side);
    for (std::size_t j = 0; j < side; ++j) {
      for (std::size_t p = j % 50; p < k; p += 50) {
        b(p, j) = 1;
        for (std::size_t i = 0; i < side; ++i) expected(i, j) += 1;
      }
    }
    const DeviceMatrix c(GetParam(), HostMatrix(side, side));
    gemm(shared_context(), 1, DeviceMatrix(GetParam(), a), DeviceMatrix(GetParam(), b), 0, c);
    EXPECT_TRUE(is_within(c.read(), expected, HostMatrix(side, side))) << side << "×" << k;
  }
}

INSTANTIATE_TEST_SUITE_P(Types, LongLoops, testing::ValuesIn(tested_types()), type_label);

TEST(LoopLimit, PlansForLlvmpipeStayBelowItOrRefuse) {
  DeviceFacts facts = shared_context().facts();
  facts.name = "llvmpipe (LLVM 15.0.6, 256 bits)";
  facts.kind = DeviceKind::cpu;
  facts.intel_subgroups = false;
  const plan::Target target = plan::make_target(facts);
  EXPECT_EQ(target.family, Kernels::local);
  EXPECT_THROW(plan::make_target(facts, {.kernels = Kernels::cpu}), Unsupported);

  const auto shape = plan::Shape::column_major;
  const auto block = plan::gemm_block(
      target, {Type::float32, shape(2, 70'000, 1), shape(70'000, 2, 1), shape(2, 2, 1)});
  EXPECT_LE(block.value().depth, 4096);

  EXPECT_NO_THROW(plan::plan_elimination(target, {Type::float32, {}, 2048, 1}));
  const auto too_large = [&] { plan::plan_elimination(target, {Type::float32, {}, 2049, 1}); };
  EXPECT_THAT(too_large, testing::ThrowsMessage<Unsupported>(testing::HasSubstr("at most 2048")));

  const auto solve = [&](Type type, plan::Count n) {
    plan::plan_elimination(target, {type, plan::Goal::goal_solution, n, 1, 1});
  };
  EXPECT_NO_THROW(solve(Type::float32, 2048));
  EXPECT_NO_THROW(solve(Type::float64, 898));
  EXPECT_THAT([&] { solve(Type::float64, 899); },
              testing::ThrowsMessage<Unsupported>(testing::HasSubstr("at most 898")));

  EXPECT_NO_THROW(plan::plan_singular_values(target, {Type::float32, 4000, 993, 1}));
  EXPECT_THROW(plan::plan_singular_values(target, {Type::float32, 994, 994, 1}), Unsupported);
  EXPECT_NO_THROW(plan::plan_singular_values(target, {Type::float32, 9'000'000, 2, 1}));
}

}  // namespace
}  // namespace cltile::test
