// gemm and rank-1 updates on IEEE doubles, computed in floats.
#include <cmath>

#include "tests/precision/emulating.hpp"
#include "tests/support/products.hpp"

namespace cltile::test {
namespace {

HostMatrix emulated_product(Type type, const HostMatrix& a, const HostMatrix& b) {
  const Context& context = emulating_context();
  const DeviceMatrix c(type, HostMatrix(a.rows(), b.cols()), {}, context);
  gemm(context, 1, DeviceMatrix(type, a, {}, context), DeviceMatrix(type, b, {}, context), 0, c);
  return c.read();
}

testing::AssertionResult has_twelve_digits(Type type, const HostMatrix& a, const HostMatrix& b) {
  return is_within(emulated_product(type, a, b), a * b,
                   Number(1e-12) * (absolute(a) * absolute(b)));
}

class EmulatedProduct : public testing::TestWithParam<Type> {};

TEST_P(EmulatedProduct, HoldsForRandomShapesAndPlacements) {
  Random random(6);
  for (const auto& [m, n, k, batch] : {std::array<std::size_t, 4>{9, 7, 5, 3},
                                       {67, 75, 90, 2},
                                       {101, 64, 33, 1},
                                       {70, 90, 50, 1}}) {
    ASSERT_TRUE(product_is_right(random, random_product(random, GetParam(), m, n, k, batch),
                                 emulating_context()));
  }
}

TEST_P(EmulatedProduct, HoldsWhereItIsCutIntoBlocks) {
  Random random(10);
  for (const auto& [m, n, k, batch] : {std::array<std::size_t, 4>{770, 30, 31, 1},
                                       {30, 770, 31, 1},
                                       {25, 26, 19'000, 1},
                                       {25, 26, 27, 600}}) {
    ProductCase product = random_product(random, GetParam(), m, n, k, batch);
    if (k > m * n) product.beta = 0;  // C must then not be read between the blocks
    ASSERT_TRUE(product_is_right(random, product, emulating_context()));
  }
}

TEST_P(EmulatedProduct, KeepsTermsThatNoScalingOfRowsAndColumnsSaves) {
  EXPECT_TRUE(has_twelve_digits(GetParam(), {{1e30, 1e-30}}, {{1e-30}, {1e30}}));
}

// Spans on both sides of what plain pairs can hold, with the small terms deciding each sum.
TEST_P(EmulatedProduct, KeepsItsDigitsAtEverySpanAndScale) {
  Random random(7);
  for (const int span : {0, 60, 76, 80, 84, 88, 110, 124, 130, 900}) {
    for (const int scale : {-400, 0, 100}) {
      HostMatrix a = random_matrix(random, GetParam(), 64, 65);
      HostMatrix b = random_matrix(random, GetParam(), 65, 66);
      for (Number& x : a) x *= std::ldexp(1.0L, scale);
      for (Number& x : b) x *= std::ldexp(1.0L, scale);
      for (std::size_t i = 0; i < 64; ++i) {
        a(i, 1) = b(0, i) = 0;
        a(i, 0) *= std::ldexp(1.0L, span);
        if (i % 2 == 0) b(1, i) *= std::ldexp(1.0L, span);
      }
      for (std::size_t j = 64; j < 66; ++j) b(0, j) = 0;
      ASSERT_TRUE(has_twelve_digits(GetParam(), a, b)) << span << ' ' << scale;
    }
  }
}

TEST_P(EmulatedProduct, CarriesInfinityAndNaNToTheirOwnRowsOnly) {
  Random random(8);
  for (const std::size_t n : {8, 64}) {
    HostMatrix a = random_matrix(random, GetParam(), n, n);
    HostMatrix b = random_matrix(random, GetParam(), n, n);
    for (std::size_t i = 0; i < n; ++i) b(i, 4) = 0;
    const HostMatrix finite = a * b;
    a(1, 2) = HUGE_VAL;
    a(5, 3) = std::nan("");
    const HostMatrix c = emulated_product(GetParam(), a, b);
    for (std::size_t j = 0; j < n; ++j) {
      EXPECT_TRUE(std::isnan(c(5, j).real()));
      EXPECT_TRUE(j == 4 ? std::isnan(c(1, j).real()) : !std::isfinite(c(1, j).real()));
      if (!is_complex(GetParam()) && j != 4) {
        EXPECT_EQ(c(1, j).real(), HUGE_VAL * b(2, j).real());
      }
      EXPECT_LT(abs(c(0, j) - finite(0, j)), 1e-12);
    }
  }
}

TEST_P(EmulatedProduct, UpdatesByRankOneBeyondFloatsRange) {
  Random random(9);
  const Context& context = emulating_context();
  const auto draw = [&](long double scale, std::size_t rows, std::size_t cols) {
    return rounded(Number(scale) * random_matrix(random, GetParam(), rows, cols), GetParam());
  };
  const HostMatrix x = draw(1e200L, 37, 1);
  const HostMatrix y = draw(1e-250L, 1, 11);
  const HostMatrix a = draw(1e-150L, 37, 11);
  const DeviceMatrix result(GetParam(), a, {}, context);
  rank1_update(context, 1e-100, DeviceMatrix(GetParam(), x, {}, context),
               DeviceMatrix(GetParam(), y, {}, context), result);
  const HostMatrix update = Number(1e-100) * (x * y);
  EXPECT_TRUE(
      is_within(result.read(), a + update, Number(3 * 0x1p-44) * (absolute(a) + absolute(update))));
}

INSTANTIATE_TEST_SUITE_P(Types, EmulatedProduct, testing::Values(Type::float64, Type::complex128),
                         type_label);

}  // namespace
}  // namespace cltile::test
