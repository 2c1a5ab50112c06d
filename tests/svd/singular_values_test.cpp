#include <cltile/cltile.h>

#include <cfloat>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include "tests/support/device_matrix.hpp"

namespace cltile::test {
namespace {

std::vector<double> lapack_values(const HostMatrix& a) {
  std::vector<std::complex<double>> elements;
  for (const Number x : a) elements.emplace_back(x);
  const auto m = static_cast<lapack_int>(a.rows());
  const auto n = static_cast<lapack_int>(a.cols());
  std::vector<double> values(std::min(m, n)), unused(values.size());
  // By rows, A is its transpose by columns, which has the same singular values.
  EXPECT_EQ(LAPACKE_zgesvd(LAPACK_COL_MAJOR, 'N', 'N', n, m, elements.data(), n, values.data(),
                           nullptr, 1, nullptr, 1, unused.data()),
            0);
  return values;
}

class SingularValues : public testing::TestWithParam<Type> {
 protected:
  HostMatrix draw(std::size_t rows, std::size_t cols) {
    return random_matrix(random_, GetParam(), rows, cols);
  }

  void check(std::vector<HostMatrix> batch) {
    for (HostMatrix& matrix : batch) matrix = rounded(matrix, GetParam());
    const DeviceMatrix a(GetParam(), batch, random_placement(random_, true));
    const std::size_t count = std::min(a.rows(), a.cols());
    const DeviceMatrix values(real_type(GetParam()),
                              std::vector(batch.size(), HostMatrix(count, 1)),
                              random_placement(random_, false));
    singular_values(shared_context(), a, values);
    const auto actual = values.read_batch();
    for (std::size_t item = 0; item < batch.size(); ++item) {
      const std::vector<double> lapack = lapack_values(batch[item]);
      HostMatrix expected(count, 1);
      std::ranges::copy(lapack, expected.begin());
      EXPECT_TRUE(is_within(actual[item], expected,
                            HostMatrix(count, 1, 100 * epsilon(GetParam()) * lapack[0])))
          << describe(a);
    }
  }

  Random random_{21};
};

TEST_P(SingularValues, EdgeShapes) {
  for (const std::size_t rows : {1, 2, 9, 17}) {
    for (const std::size_t cols : {1, 3, 8, 17}) check({draw(rows, cols)});
  }
  check({draw(6, 5), draw(6, 5), draw(6, 5)});
}

TEST_P(SingularValues, TallWideAndLarge) {
  check({draw(3001, 7)});
  check({draw(70, 131)});
  check({draw(6000, 70)});  // several blocks of rows, on any device
  check({draw(40'001, 5), draw(40'001, 2) * draw(2, 5)});
}

TEST_P(SingularValues, DeepBatches) {
  std::vector<HostMatrix> batch(4 * shared_context().facts().compute_units + 40, draw(1, 1));
  for (HostMatrix& matrix : batch) matrix = draw(21, 19);
  check(batch);
}

TEST_P(SingularValues, RankDeficientAndIllConditioned) {
  check({draw(40, 3) * draw(3, 30)});
  check({conditioned_matrix(random_, GetParam(), 50, 1e12)});
  check({HostMatrix(12, 9, 1)});
  check({HostMatrix(4, 3, 0)});
  check({identity(5)});
}

TEST_P(SingularValues, TheWholeRangeOfTheType) {
  const long double extreme = real_type(GetParam()) == Type::float32 ? 1e35L : 1e300L;
  check({Number(extreme) * draw(7, 6)});
  check({Number(1 / extreme) * draw(7, 6)});
}

TEST_P(SingularValues, EdgeOfOverflow) {
  const bool is_single = real_type(GetParam()) == Type::float32;
  const long double greatest = is_single ? FLT_MAX : DBL_MAX;
  check({HostMatrix{{greatest, 0}, {0, -greatest}}});
  check({HostMatrix(2, 2, greatest / 2)});
  check({HostMatrix(9, 1, greatest / 3)});
  if (is_complex(GetParam())) check({HostMatrix(1, 1, Number(0.7L, -0.7L) * greatest)});

  const long double large = 0.51L * greatest;
  const DeviceMatrix a(GetParam(),
                       std::vector{HostMatrix{{3, 0}, {0, 4}}, HostMatrix(2, 2, large)});
  const DeviceMatrix values(real_type(GetParam()), std::vector(2, HostMatrix(2, 1)));
  EXPECT_THAT(
      [&] { singular_values(shared_context(), a, values); },
      testing::ThrowsMessage<NotFiniteError>(testing::HasSubstr("matrix 1 of a overflows")));
  const auto actual = values.read_batch();
  EXPECT_TRUE(is_within(actual[0], transposed({{4, 3}}), HostMatrix(2, 1, 1e-5)));
  EXPECT_TRUE(std::isinf(actual[1](0, 0).real()));
  EXPECT_LT(actual[1](1, 0).real(), 8 * epsilon(GetParam()) * large);
}

// The values are whole multiples of the least denormal, so a device that flushes has no excuse.
TEST_P(SingularValues, EdgeOfUnderflow) {
  const bool is_single = real_type(GetParam()) == Type::float32;
  const double least = is_single ? FLT_TRUE_MIN : DBL_TRUE_MIN;
  const DeviceMatrix a(GetParam(), Number(least) * HostMatrix{{30, 4}, {40, -3}, {0, 0}});
  EXPECT_THAT(singular_values(shared_context(), a), testing::ElementsAre(50 * least, 5 * least));
}

TEST_P(SingularValues, SmallValuesOfADiagonalKeepTheirDigits) {
  const DeviceMatrix a(GetParam(), HostMatrix{{0, 0, 0}, {0, 0x3p-36L, 0}, {0, 0, -5}});
  const double tolerance = 8 * epsilon(GetParam());
  EXPECT_THAT(singular_values(shared_context(), a),
              testing::ElementsAre(testing::DoubleNear(5, 5 * tolerance),
                                   testing::DoubleNear(0x3p-36, 0x3p-36 * tolerance), 0));
}

TEST_P(SingularValues, NaNAndInfinityAreReported) {
  using Limits = std::numeric_limits<long double>;
  for (const long double bad : {Limits::quiet_NaN(), Limits::infinity()}) {
    const DeviceMatrix a(GetParam(), std::vector<HostMatrix>{{{3, 0}, {0, 4}}, {{1, bad}, {2, 3}}});
    const DeviceMatrix values(real_type(GetParam()), std::vector(2, HostMatrix(2, 1)));
    EXPECT_THAT(
        [&] { singular_values(shared_context(), a, values); },
        testing::ThrowsMessage<NotFiniteError>(testing::HasSubstr("matrix 1 of a holds a NaN")));
    const auto actual = values.read_batch();
    EXPECT_TRUE(is_within(actual[0], transposed({{4, 3}}), HostMatrix(2, 1, 1e-5)));
    EXPECT_TRUE(std::isnan(actual[1](0, 0).real()) && std::isnan(actual[1](1, 0).real()));
  }
}

INSTANTIATE_TEST_SUITE_P(Types, SingularValues, testing::ValuesIn(tested_types(false)), type_label);

TEST(SingularValuesFloat, ThroughCIntoAReversedVector) {
  cltile_context* context = nullptr;
  ASSERT_EQ(cltile_context_create(shared_context().queue(), nullptr, &context), CLTILE_OK);
  const DeviceMatrix a(Type::float32, HostMatrix{{3, 4, 0}, {0, 0, 2}});
  const Vector<float> values(shared_context(), 2);
  const cltile_matrix matrix = a.c_matrix();
  cltile_vector vector = cltile_vector_view(values.buffer(), CLTILE_FLOAT, 2);
  vector.inc = -1;
  EXPECT_EQ(cltile_singular_values(context, &matrix, &vector, nullptr), CLTILE_OK);
  vector.size = 1;
  EXPECT_EQ(cltile_singular_values(context, &matrix, &vector, nullptr), CLTILE_INVALID_ARGUMENT);
  EXPECT_THAT(cltile_last_error(), testing::HasSubstr("values must be a vector of 2"));
  cltile_context_destroy(context);
  EXPECT_THAT(values.download(), testing::ElementsAre(testing::FloatEq(2), testing::FloatEq(5)));
}

TEST(SingularValuesFloat, LongColumnsOfOneValueKeepTheirDigits) {
  const Matrix<float> a(shared_context(), 500000, 2);
  const double largest = 300;
  const double tolerance = 1e-3;
  fill(shared_context(), 0.3F, a);
  EXPECT_THAT(
      singular_values(shared_context(), a),
      testing::ElementsAre(testing::DoubleNear(largest, tolerance), testing::Lt(tolerance)));
}

TEST(SingularValuesFloat, DenormalsSurviveAContextThatFlushesThem) {
  const Context context({.flush_denormals = true});
  const Matrix<float> a(context, 4, 1);
  fill(context, 3 * FLT_TRUE_MIN, a);
  EXPECT_THAT(singular_values(context, a), testing::ElementsAre(6 * FLT_TRUE_MIN));
}

// Too large for one work-group on any device. Its columns are orthogonal, with the lengths 1 to n.
TEST(SingularValuesFloat, ManyWorkGroupsShareALargeMatrix) {
  constexpr std::size_t m = 2900;
  constexpr std::size_t n = 370;
  HostMatrix a(m, n);
  for (std::size_t i = 0; i < m; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      const double angle = std::numbers::pi * static_cast<double>((2 * i + 1) * (j + 1)) / (2 * m);
      a(i, j) = static_cast<double>(j + 1) * std::sqrt(2.0 / m) * std::cos(angle);
    }
  }
  // A reflection from the right keeps the values, and leaves no two columns orthogonal.
  for (std::size_t i = 0; i < m; ++i) {
    Number sum = 0;
    for (std::size_t j = 0; j < n; ++j) sum += a(i, j);
    for (std::size_t j = 0; j < n; ++j) a(i, j) -= sum * (2.0L / n);
  }
  const auto values = singular_values(shared_context(), DeviceMatrix(Type::float32, a));
  for (std::size_t i = 0; i < n; ++i) {
    ASSERT_NEAR(values[i], static_cast<double>(n - i), 100 * FLT_EPSILON * n);
  }
}

TEST(SingularValuesFloat, AnEmptyMatrixHasNone) {
  EXPECT_THAT(singular_values(shared_context(), Matrix<float>(shared_context(), 0, 4)),
              testing::IsEmpty());
}

}  // namespace
}  // namespace cltile::test
