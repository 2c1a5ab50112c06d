// Products that reach each of the CPU's kernels and each way through them, in every layout.
#include <cltile/fallback.hpp>

#include "tests/shapes/cpus.hpp"
#include "tests/support/products.hpp"

namespace cltile::test {
namespace {

struct Sides {
  std::size_t m, n, k, batch = 1;
};

void expect_right_in_every_layout(Type type, std::initializer_list<Sides> products,
                                  const Context& context = shared_context()) {
  Random random(1);
  for (const auto& [m, n, k, batch] : products) {
    for (unsigned layouts = 0; layouts < 4; ++layouts) {
      ProductCase product = random_product(random, type, m, n, k, batch);
      product.a.layout = layouts % 2 == 0 ? col_major : row_major;
      product.b.layout = layouts / 2 == 0 ? col_major : row_major;
      ASSERT_TRUE(product_is_right(random, product, context));
    }
  }
  // A kernel that fails its self-test would be replaced in silence.
  EXPECT_THAT(fallbacks(context), testing::IsEmpty());
}

class GemmShapes : public testing::TestWithParam<Type> {};

TEST_P(GemmShapes, EdgesOfTheRegisterTile) {
  for (std::size_t side = 1; side <= 35; ++side) {
    expect_right_in_every_layout(GetParam(), {{side, 1 + side * 5 % 14, 1 + side * 3 % 19}});
  }
}

TEST_P(GemmShapes, TinyBatches) {
  expect_right_in_every_layout(GetParam(), {{2, 2, 2, 700},
                                            {3, 3, 3, 33},
                                            {4, 4, 4, 65},
                                            {7, 5, 6, 40},
                                            {9, 8, 8, 35},
                                            {24, 25, 23, 33}});
}

TEST_P(GemmShapes, Thin) {
  expect_right_in_every_layout(GetParam(), {{1, 301, 101},
                                            {301, 1, 101},
                                            {2, 130, 67},
                                            {3, 100, 131},
                                            {7, 50, 229},
                                            {8, 150, 70},
                                            {601, 5, 33},
                                            {13, 290, 37},
                                            {3, 900, 3}});
}

TEST_P(GemmShapes, LongK) {
  expect_right_in_every_layout(GetParam(),
                               {{1, 1, 16385}, {2, 3, 17001}, {2, 2, 16390, 2}, {17, 9, 2101}});
}

TEST_P(GemmShapes, SeveralBlocksAndTasks) {
  expect_right_in_every_layout(GetParam(), {{211, 27, 259}, {33, 131, 70, 3}});
}

TEST_P(GemmShapes, EqualCallsGiveEqualBits) {
  Random random(2);
  for (const Sides sides : {Sides{3, 2, 40000}, Sides{20, 20, 3000}, Sides{150, 150, 150}}) {
    const DeviceMatrix a(GetParam(), random_matrix(random, GetParam(), sides.m, sides.k));
    const DeviceMatrix b(GetParam(), random_matrix(random, GetParam(), sides.k, sides.n));
    const auto product = [&] {
      const DeviceMatrix c(GetParam(), HostMatrix(sides.m, sides.n));
      gemm(shared_context(), 1, a, b, 0, c);
      return c.read();
    };
    const HostMatrix first = product();
    for (int round = 0; round < 5; ++round) ASSERT_TRUE(product() == first);
  }
}

INSTANTIATE_TEST_SUITE_P(Types, GemmShapes, testing::ValuesIn(tested_types()), type_label);

// Each number of rows up to `most_rows` meets several of columns, and so every size of tile.
void expect_right_in_deep_batches(Type type, std::size_t least_rows, std::size_t most_rows,
                                  const Context& context = shared_context()) {
  Random random(3);
  const std::size_t batch = std::max(33U, 4 * context.facts().compute_units);
  for (std::size_t m = least_rows; m <= most_rows; ++m) {
    for (std::size_t n = 1 + m % 3; n <= 9; n += m <= 8 ? 1 : 3) {
      ProductCase product = random_product(random, type, m, n + n / 9 * m, 1 + (m + n) % 4, batch);
      product.a.layout = product.c.layout = col_major;
      ASSERT_TRUE(product_is_right(random, product, context));
    }
  }
  EXPECT_THAT(fallbacks(context), testing::IsEmpty());
}

TEST(GemmBatches, EverySizeOfTile) {
  for (const Type type : tested_types()) {
    if (type == Type::float32 || type == Type::float64) expect_right_in_deep_batches(type, 1, 34);
  }
}

TEST(GemmBatches, OfTheLargestSidesAndOnOtherCpus) {
  Random random(4);
  for (const auto& [m, n, k] :
       {std::array<std::size_t, 3>{128, 127, 1}, {127, 3, 2}, {2, 2, 128}}) {
    const Placement columns{.layout = col_major};
    EXPECT_TRUE(product_is_right(random, {Type::float32, m, n, k, 32, columns, columns, columns}));
  }
  expect_right_in_deep_batches(Type::float32, 15, 18, posing_as(avx512));
  expect_right_in_deep_batches(Type::float64, 2, 2, posing_as(neon));
}

void expect_right_on(Cpu cpu, Type type) {
  expect_right_in_every_layout(type,
                               {{64, 12, 9},
                                {117, 47, 40},
                                {15, 11, 35},
                                {13, 20, 17},
                                {200, 3, 111},
                                {5, 130, 70},
                                {70, 70, 270},
                                {17, 9, 9000}},
                               posing_as(cpu));
}

TEST(GemmOnOtherCpus, Avx512) { expect_right_on(avx512, tested_types().front()); }
TEST(GemmOnOtherCpus, Neon) {
  expect_right_on(neon, tested_types().size() > 3 ? Type::complex128 : tested_types().back());
}

}  // namespace
}  // namespace cltile::test
