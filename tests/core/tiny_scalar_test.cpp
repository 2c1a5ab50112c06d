// Alphas and betas below the normal numbers of their type. The data are small integers times powers
// of two, so every result is exact.
#include <cmath>

#include "tests/support/exact.hpp"

namespace cltile::test {
namespace {

Number power(int exponent) { return std::ldexp(1.0L, exponent); }
Scalar scalar(Number value) { return std::complex<double>(value); }

class TinyScalars : public testing::TestWithParam<Type> {
 protected:
  HostMatrix draw(std::size_t rows, std::size_t cols, int exponent) {
    return power(exponent) * integer_matrix(random, type, rows, cols);
  }
  Number tiny(int exponent) const { return Number(3, is_complex(type) ? -1 : 0) * power(exponent); }

  void expect_exact_product(std::size_t m, std::size_t n, std::size_t k, int exponent,
                            bool has_beta) {
    const Number alpha = tiny(exponent), beta = has_beta ? tiny(exponent + 1) : 0;
    const HostMatrix b = draw(k, n, large);
    const std::vector a{draw(m, k, large), draw(m, k, large)};
    const std::vector old{draw(m, n, 2 * large), draw(m, n, 2 * large)};
    const DeviceMatrix left(type, a, random_placement(random, true));
    const DeviceMatrix c(type, old, random_placement(random, false));
    gemm(context, scalar(alpha), left, DeviceMatrix(type, b), scalar(beta), c);
    EXPECT_THAT(c.read_batch(), testing::ElementsAre(alpha * (a[0] * b) + beta * old[0],
                                                     alpha * (a[1] * b) + beta * old[1]))
        << "2^" << exponent;
    EXPECT_EQ(left.read_batch(), a);
  }

  const Context& context = shared_context();
  const Type type = GetParam();
  const bool is_double = real_type(type) == Type::float64;
  const int large = is_double ? 400 : 55;
  /// Subnormal, and in float also below every subnormal.
  const std::vector<int> exponents =
      is_double ? std::vector{-1030, -1073} : std::vector{-130, -149, -225};
  Random random{29};
};

TEST_P(TinyScalars, EdgeProductsAreExact) {
  for (const int exponent : exponents) expect_exact_product(5, 3, 4, exponent, true);
}

TEST_P(TinyScalars, ProductsOfSeveralBlocksAreExact) {
  expect_exact_product(515, 2, 3, exponents.back(), true);
  expect_exact_product(3, 2, 515, exponents.back(), false);
}

TEST_P(TinyScalars, UpdatesAreExact) {
  for (const int exponent : exponents) {
    const HostMatrix x = draw(6, 1, large), y = draw(6, 1, large);
    const HostMatrix old = draw(6, 6, 2 * large + exponent);
    const DeviceMatrix down(type, x), whole(type, old), triangle(type, old);
    rank1_update(context, scalar(tiny(exponent)), down, DeviceMatrix(type, y), whole);
    EXPECT_EQ(whole.read(), old + tiny(exponent) * (x * transposed(y)));

    symmetric_rank1_update(context, scalar(tiny(exponent)), down, triangle, Triangle::lower);
    HostMatrix expected = old;
    for (std::size_t i = 0; i < 6; ++i) {
      for (std::size_t j = 0; j <= i; ++j) expected(i, j) += tiny(exponent) * x(i, 0) * x(j, 0);
    }
    EXPECT_EQ(triangle.read(), expected);
    EXPECT_EQ(down.read(), x);
  }
}

INSTANTIATE_TEST_SUITE_P(Types, TinyScalars, testing::ValuesIn(tested_types(false)), type_label);

// alpha·x·y + beta·old, by a product of one element.
float product_of(const Context& context, double alpha, float x, float y, double beta, float old) {
  const Matrix<float> factors(context, 2, 1), c(context, 1, 1);
  factors.upload({x, y});
  c.upload({old});
  gemm(context, alpha, factors.block(0, 0, 1, 1), factors.block(1, 0, 1, 1), beta, c);
  return c.download().front();
}

TEST(TinyScalar, KeepsAllOfItsDigits) {
  const Context& context = shared_context();
  EXPECT_FLOAT_EQ(product_of(context, 1e-50, 1e15F, 1e15F, 0, 0), 1e-20F);
  EXPECT_FLOAT_EQ(product_of(context, 1.234567e-44, 1e15F, 1e15F, 0, 0), 1.234567e-14F);
  EXPECT_FLOAT_EQ(product_of(context, 1e-90, 1e38F, 1e38F, 0, 0), 1e-14F);
  EXPECT_FLOAT_EQ(product_of(context, 0, 1, 1, 1e-60, 1e38F), 1e-22F);
  EXPECT_EQ(product_of(context, 1e-300, 1e38F, 1e38F, 1, 5), 5);
}

TEST(TinyScalar, IsNotZero) {
  EXPECT_TRUE(std::isnan(product_of(shared_context(), 1e-300, NAN, 1, 0, 0)));
  EXPECT_TRUE(std::isnan(product_of(shared_context(), 1, 1, 1, 1e-300, NAN)));
}

TEST(TinyScalar, SurvivesWhereDenormalsAreFlushed) {
  const Context flushing(ContextOptions{.flush_denormals = true, .verify = true});
  EXPECT_EQ(product_of(flushing, 0x1p-140, 0x1p50F, 0x1p50F, 0x1p-141, 0x1p100F), 0x1.8p-40F);
}

TEST(TinyScalar, LeavesNothingOfHalves) {
  const DeviceMatrix a(Type::float16, HostMatrix(2, 2, 60000)),
      c(Type::float16, HostMatrix(2, 2, 3));
  gemm(shared_context(), 1e-50, a, a, 2, c);
  EXPECT_EQ(c.read(), HostMatrix(2, 2, 6));
}

}  // namespace
}  // namespace cltile::test
