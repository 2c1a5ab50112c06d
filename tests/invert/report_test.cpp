// Small cases in which a report once misled, or a good matrix was refused. Each is tried alone, in
// a batch, and as the corner of a large matrix, because each of those runs other kernels.
#include <cltile/factor.hpp>
#include <cmath>

#include "tests/invert/settings.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/outcomes.hpp"
#include "tests/support/structured.hpp"

namespace cltile::test {
namespace {

using testing::Each;
using testing::HasSubstr;

class Reports : public testing::TestWithParam<Type> {
 protected:
  static bool is_float() { return real_type(GetParam()) == Type::float32; }

  struct Result {
    Outcomes outcomes;
    HostMatrix x;
  };

  static Result solved(const HostMatrix& a, const HostMatrix& b, Setting setting) {
    const HostMatrix matrix = in_corner(a, setting.n);
    HostMatrix side(matrix.rows(), b.cols());
    std::copy(b.begin(), b.end(), side.begin());
    const DeviceMatrix x(GetParam(), std::vector(setting.batch, side));
    const DeviceMatrix matrices(GetParam(), std::vector(setting.batch, matrix));
    const Outcomes outcomes = outcomes_of(
        [&] { return solve_batch(shared_context(), matrices, DeviceMatrix(GetParam(), side), x); });
    HostMatrix top = b;
    std::copy_n(x.read_batch().back().begin(), b.rows() * b.cols(), top.begin());
    return {outcomes, top};
  }

  static Result inverted(const HostMatrix& a, Setting setting, const InvertOptions& options = {}) {
    const std::vector matrices(setting.batch, in_corner(a, setting.n));
    const DeviceMatrix x(GetParam(), matrices);
    const Outcomes outcomes = outcomes_of([&] {
      return invert_batch(shared_context(), DeviceMatrix(GetParam(), matrices), x, options);
    });
    return {outcomes, x.read_batch().back()};
  }

  // `limit` is in units of the roundoff.
  static void expect_solution(const HostMatrix& matrix, const HostMatrix& side, double limit,
                              const HostMatrix& inverse) {
    const HostMatrix a = rounded(matrix, GetParam());
    const HostMatrix b = rounded(side, GetParam());
    for (const Setting setting : settings) {
      const auto [outcomes, x] = solved(a, b, setting);
      ASSERT_THAT(outcomes.causes, Each(Cause::none)) << outcomes.message << '\n' << a;
      EXPECT_LE(outcomes.reports.back().error, limit * epsilon(GetParam())) << setting.n << '\n'
                                                                            << a;
      EXPECT_GE(outcomes.reports.back().error, relative_error(x, true_solution(a, inverse, b)) / 10)
          << setting.n << '\n'
          << a;
    }
  }

  static void expect_failure(const Result& result, Cause cause, const char* words) {
    EXPECT_THAT(result.outcomes.causes, Each(cause)) << result.outcomes.message;
    EXPECT_THAT(result.outcomes.message, HasSubstr(words));
    EXPECT_THAT(
        result.outcomes.reports,
        Each(testing::Field(&Report::info, testing::AllOf(testing::Gt(0), testing::Le(290)))));
    EXPECT_TRUE(is_all_nan(result.x)) << result.x;
  }
};

TEST_P(Reports, EdgeRankOneIsSingular) {
  const HostMatrix v = transposed({{5, 8, 7}});
  for (const HostMatrix& a : {HostMatrix{{9, 3, 5}, {9, 3, 5}, {9, 3, 5}}, v * transposed(v)}) {
    for (const Setting setting : settings) {
      expect_failure(inverted(a, setting), Cause::singular, "singular");
      expect_failure(solved(a, a * v, setting), Cause::singular, "singular");
    }
  }
}

TEST_P(Reports, EdgeEachFailureNamesItsCause) {
  const long double huge = is_float() ? 1e30L : 1e200L;
  const long double largest = is_float() ? 0x1p127L : 0x1p1023L;
  const HostMatrix ones(2, 1, 1);
  for (const Setting setting : settings) {
    expect_failure(inverted({{1, 2}, {nan, 4}}, setting), Cause::not_finite,
                   "the matrix is not finite");
    expect_failure(solved({{1, infinity}, {3, 4}}, ones, setting), Cause::not_finite,
                   "the matrix is not finite");
    expect_failure(solved(identity(2), {{1, 2}, {3, nan}}, setting), Cause::not_finite,
                   "b is not finite");
    expect_failure(inverted({{1 / huge, 1}, {0, 1 / huge}}, setting), Cause::overflow, "overflows");
    expect_failure(solved(Number(1 / huge) * identity(2), Number(huge) * ones, setting),
                   Cause::overflow, "overflows");
    expect_failure(solved(Number(huge) * identity(2), Number(1 / huge) * ones, setting),
                   Cause::underflow, "underflows");
  }
  expect_solution(identity(2), Number(largest) * ones, 2000, identity(2));
  EXPECT_EQ(solved(Number(huge) * identity(2), HostMatrix(2, 1), settings[0]).x, HostMatrix(2, 1));
  const DeviceMatrix a(GetParam(), identity(2)), x(GetParam(), ones);
  EXPECT_THROW(solve(shared_context(), a, DeviceMatrix(GetParam(), HostMatrix(2, 1, infinity)), x),
               NotFiniteError);
}

TEST_P(Reports, TheUnitOfARowOrColumnChangesNothing) {
  HostMatrix tridiagonal = Number(4) * identity(9);
  for (std::size_t i = 1; i < 9; ++i) tridiagonal(i, i - 1) = tridiagonal(i - 1, i) = -1;
  Random random(3);
  for (const HostMatrix& model : {HostMatrix{{3, 1, 0}, {0, 3, 3}, {2, 2, 0}},
                                  HostMatrix{{1, 1, 0}, {1, 0, 0}, {0, 1, 1}}, tridiagonal}) {
    const std::size_t n = model.rows();
    for (const std::size_t line : {std::size_t{0}, n / 2, n, n + n / 2}) {
      std::vector<long double> rows(n, 1), cols(n, 1);
      (line < n ? cols : rows)[line % n] = is_float() ? 1e8L : 1e16L;
      const HostMatrix a = rounded(scaled(model, rows, cols), GetParam());
      for (auto* scales : {&rows, &cols}) (*scales)[line % n] = 1 / (*scales)[line % n];
      const HostMatrix inverse =
          true_solution(a, scaled(inverse_of(model), cols, rows), identity(n));
      expect_solution(a, random_matrix(random, GetParam(), n, 1), 20'000, inverse);
      // In this b, a large column leaves the others only 19 of an emulated residual's 72 bits.
      const bool drowns = line < n && !is_float() && shared_context().emulates_double();
      expect_solution(a, a * HostMatrix(n, 1, 1), drowns ? 1e-4 / epsilon(GetParam()) : 20'000,
                      inverse);
      for (const Setting setting : settings) {
        EXPECT_LE(relative_error(inverted(a, setting).x, in_corner(inverse, setting.n)),
                  30 * epsilon(GetParam()))
            << a;
      }
    }
  }
}

TEST_P(Reports, EdgeGrowingPivotsAreTriedInAnotherOrder) {
  Random random(4);
  for (const std::size_t n : {16, 20, 30, 38, 55, 140}) {
    if (!is_worth_building(n, GetParam())) continue;
    const HostMatrix a = wilkinson(n);
    const HostMatrix inverse = inverse_of(a);
    expect_solution(a, random_matrix(random, GetParam(), n, 2), 3000, inverse);
    for (const Setting setting : settings) {
      EXPECT_LE(relative_error(inverted(a, setting).x, in_corner(inverse, setting.n)),
                300 * epsilon(GetParam()))
          << n;
    }
  }
}

TEST_P(Reports, GrowthInEitherOrderIsNamed) {
  const std::size_t half = is_float() ? 45 : 75;
  Random random(5);
  HostMatrix a(2 * half, 2 * half);
  for (std::size_t i = 0; i < half * half; ++i) {
    const std::size_t row = i / half, col = i % half;
    const long double below = -1 + static_cast<long double>(random() % 1000) / 0x1p14L;
    a(row, col) = a(half + row, 2 * half - 1 - col) = row == col || col == half - 1 ? 1
                                                      : row > col                   ? below
                                                                                    : 0;
  }
  expect_failure(inverted(a, settings[0]), Cause::growing_pivots, "growing pivots");
}

// Factors that have grown past the precision round corrections to zero, which looks like success.
TEST_P(Reports, GrowthInEitherOrderNeverMisleads) {
  Random random(6);
  const std::size_t digits = is_float() ? 24 : 53;
  for (const std::size_t half : {std::size_t{10}, digits + 6, 2 * digits + 2}) {
    if (!is_worth_building(2 * half, GetParam())) continue;
    const HostMatrix block = wilkinson(half), block_inverse = inverse_of(block);
    HostMatrix a(2 * half, 2 * half), inverse = a;
    for (std::size_t i = 0; i < half * half; ++i) {
      const std::size_t row = i / half, col = i % half;
      a(row, col) = a(half + row, 2 * half - 1 - col) = block(row, col);
      inverse(row, col) = inverse(2 * half - 1 - row, half + col) = block_inverse(row, col);
    }
    const HostMatrix b = random_matrix(random, GetParam(), 2 * half, 1);
    const Result result = solved(a, b, settings[0]);
    if (half > digits) {
      expect_failure(result, Cause::growing_pivots, "growing pivots");
    } else {
      EXPECT_LE(relative_error(result.x, inverse * b), 10 * result.outcomes.reports[0].error);
    }
  }
}

// The last unknown is zero, but any value below 1/16 is lost in a residual of twice float's bits.
TEST_P(Reports, AResidualThatRoundsToZeroProvesNothing) {
  const HostMatrix a{{-64, 0x1p25L, 0}, {0, -0x1p25L, 0}, {-32, 0x3p25L, -0x1p-22L}};
  const HostMatrix b = transposed({{1398098.625L, -1398101.375L, 4194302.75L}});
  const HostMatrix exact = transposed({{0.04296875L, 1398101.375L / 0x1p25L, 0}});
  const DeviceMatrix x(GetParam(), b);
  const Factors factors = enqueue_factor(shared_context(), DeviceMatrix(GetParam(), a));
  const Outcomes outcomes = outcomes_of(
      [&] { return solve_batch(shared_context(), factors, DeviceMatrix(GetParam(), b), x); });
  const Report report = outcomes.reports.at(0);
  EXPECT_TRUE(report.info != 0 ? is_all_nan(x.read())
                               : relative_error(x.read(), exact) <= 10 * report.error)
      << x.read();
}

// In float without a fused multiply-add, the inverse times the first residual is exactly zero.
TEST_P(Reports, ACorrectionThatCancelsProvesNothing) {
  const HostMatrix a = rounded(
      {{66.363265991210938L, -38.570178985595703L}, {44.280284881591797L, -25.735597610473633L}},
      Type::float32);
  const HostMatrix b =
      rounded(transposed({{-12.85672664642334L, -8.5785322189331055L}}), Type::float32);
  const auto [outcomes, x] = solved(a, b, {0, 17});
  const Report report = outcomes.reports.back();
  const double error = relative_error(x, true_solution(a, inverse_of(a), b));
  EXPECT_TRUE(report.info != 0 || report.error >= error / 10) << report.error << " for " << error;
}

TEST_P(Reports, ASolutionsErrorIsItsOwn) {
  const HostMatrix weak{{1000, 0, 1e-4L}, {2000, 1, 0}, {3000, 0, 0}};
  expect_solution(weak, transposed({{1, 2, 3}}), is_float() ? 100 : 1e9, inverse_of(weak));
  if (is_float()) return;
  std::vector<long double> nodes, unit_nodes, powers;
  HostMatrix b(8, 1);
  for (int i = 0; i < 8; ++i) {
    nodes.push_back(1000.0L * i);
    unit_nodes.push_back(i);
    powers.push_back(std::pow(1000.0L, -i));
    b(i, 0) = std::cos(i);
  }
  expect_solution(
      vandermonde(nodes), b, 1e7,
      scaled(inverse_of(vandermonde(unit_nodes)), powers, std::vector<long double>(8, 1)));
}

TEST_P(Reports, ASolveEstimatesTheConditionWithinAFactorOfThree) {
  Random random(6);
  for (const HostMatrix& a :
       {identity(200), rounded(gaussian_kernel(random, 150, 0.18L, 1e-2L), GetParam())}) {
    const Report report = solved(a, HostMatrix(a.rows(), 1, 1), settings[0]).outcomes.reports.at(0);
    EXPECT_THAT(report.rcond * norm(a) * norm(inverse_of(a)),
                testing::AllOf(testing::Gt(0.9), testing::Lt(3)));
  }
}

INSTANTIATE_TEST_SUITE_P(Types, Reports, testing::ValuesIn(tested_types(false)), type_label);

}  // namespace
}  // namespace cltile::test
