#include <cltile/cltile.h>

#include <cmath>
#include <complex>
#include <limits>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include "host/runtime/session.hpp"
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
  check({draw(6000, 70)});  // several teams, on any device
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
  const bool limits_loops = shared_context().session().target.loop_limit != 0;
  const Matrix<float> a(shared_context(), limits_loops ? 180000 : 500000, 2);
  const double largest = limits_loops ? 180 : 300;
  const double tolerance = limits_loops ? 6e-4 : 1e-3;
  fill(shared_context(), 0.3F, a);
  EXPECT_THAT(
      singular_values(shared_context(), a),
      testing::ElementsAre(testing::DoubleNear(largest, tolerance), testing::Lt(tolerance)));
}

TEST(SingularValuesFloat, AnEmptyMatrixHasNone) {
  EXPECT_THAT(singular_values(shared_context(), Matrix<float>(shared_context(), 0, 4)),
              testing::IsEmpty());
}

}  // namespace
}  // namespace cltile::test
