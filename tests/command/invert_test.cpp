#include <cblas.h>

#include <complex>
#define lapack_complex_double std::complex<double>
#define lapack_complex_float std::complex<float>
#include <fmt/core.h>
#include <lapacke.h>

#include <cstdlib>

#include "tests/command/process.hpp"
#include "tests/support/places.hpp"

namespace cltile::test {
namespace {

using testing::HasSubstr;
using Doubles = std::vector<std::complex<double>>;

double reported(const Outcome& outcome, const std::string& label) {
  const std::size_t at = outcome.err.find(label);
  return at == std::string::npos ? NAN : std::stod(outcome.err.substr(at + label.size()));
}

HostMatrix square_of(const Doubles& elements, std::size_t n) {
  HostMatrix matrix(n, n);
  std::ranges::copy(elements, matrix.begin());
  return matrix;
}

HostMatrix lapack_inverse(const HostMatrix& a) {
  const auto n = static_cast<lapack_int>(a.rows());
  Doubles elements(a.begin(), a.end());
  std::vector<lapack_int> pivots(n);
  EXPECT_EQ(LAPACKE_zgetrf(LAPACK_ROW_MAJOR, n, n, elements.data(), n, pivots.data()), 0);
  EXPECT_EQ(LAPACKE_zgetri(LAPACK_ROW_MAJOR, n, elements.data(), n, pivots.data()), 0);
  return square_of(elements, n);
}

/// X + X·(I − A·X). Only the residual needs long double, and that skips the zeros of a sparse A.
HostMatrix newton_step(const HostMatrix& a, const HostMatrix& x) {
  const auto n = static_cast<int>(a.rows());
  HostMatrix residual = identity(n);
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < n; ++k) {
      if (a(i, k) == 0.0L) continue;
      for (int j = 0; j < n; ++j) residual(i, j) -= a(i, k) * x(k, j);
    }
  }
  const Doubles left(x.begin(), x.end());
  const Doubles right(residual.begin(), residual.end());
  Doubles step(left.size());
  const std::complex<double> one = 1;
  cblas_zgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, &one, left.data(), n,
              right.data(), n, &one, step.data(), n);
  return x + square_of(step, n);
}

class Invert : public CommandTest {
 protected:
  void write_hilbert(int n) const {
    std::string text;
    for (int i = 0; i < n; ++i, text += '\n') {
      for (int j = 0; j < n; ++j) text += fmt::format("{} ", 1.0 / (1 + i + j));
    }
    folder.write("hilbert.txt", text);
  }

  void expect_as_good_as_lapack(const std::string& path) const {
    SCOPED_TRACE(path);
    const Outcome outcome = run("cltile invert '" + path + "' -o inverse.npy");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const HostMatrix a = matrix_in(path);
    const HostMatrix lapack = lapack_inverse(a);
    const HostMatrix exact = newton_step(a, lapack);
    EXPECT_LE(relative_error(matrix_in("inverse.npy"), exact),
              std::max(10 * relative_error(lapack, exact), 1e-14));
    EXPECT_NEAR(reported(outcome, "condition number") / (norm(a) * norm(exact)), 1, 0.01);
  }
};

TEST_F(Invert, WritesTheInverseAndReportsOnStandardError) {
  folder.write("a.csv", "0,2\n4,0\n");
  const Outcome outcome = run("cltile invert a.csv");
  EXPECT_EQ(outcome.status, 0);
  folder.write("out.txt", outcome.out);
  EXPECT_EQ(matrix_in("out.txt"), (HostMatrix{{0, 0.25}, {0.5, 0}}));
  EXPECT_EQ(reported(outcome, "condition number"), 2);
  EXPECT_GE(reported(outcome, "trusted digits"), 12);
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("Few digits")));
}

TEST_F(Invert, SaysWhatToDoWhenFewDigitsCanBeTrusted) {
  write_hilbert(5);
  const Outcome outcome = run("cltile invert hilbert.txt --type float -o inverse.npy");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("Few digits"), HasSubstr("--type double")));
  const double error =
      relative_error(matrix_in("inverse.npy"), inverse_of(matrix_in("hilbert.txt")));
  EXPECT_LT(error, std::pow(10, 1 - reported(outcome, "trusted digits")));
}

TEST_F(Invert, ASingularMatrixGivesStatus3AndNoOutput) {
  folder.write("a.txt", "1 2 3\n4 5 6\n7 8 9\n");
  folder.write("out.txt", "old");
  expect_failure("cltile invert a.txt -o out.txt", 3, "singular");
  EXPECT_EQ(folder.read("out.txt"), "old");
  write_hilbert(8);
  expect_failure("cltile invert hilbert.txt --type float", 3, "--type double");
}

TEST_F(Invert, ReportsTheWorstMatrixOfABatch) {
  folder.write("a.txt", "# cltile batch: 2\n2 0\n0 2\n1 1\n1 1.0000001\n");
  const Outcome outcome = run("cltile invert a.txt");
  EXPECT_THAT(outcome.out, testing::StartsWith("# cltile batch: 2\n0.5 "));
  EXPECT_EQ(reported(outcome, "worst matrix"), 2);
}

TEST_F(Invert, EachFailureGetsItsOwnAdvice) {
  folder.write("a.txt", "1 nan\n0 1\n");
  expect_failure("cltile invert a.txt", 3, "missing values");
  folder.write("a.txt", "1e-200 1\n0 1e-200\n");
  expect_failure("cltile invert a.txt", 3, "overflows");
}

TEST_F(Invert, ADeterminantMayBePastTheTypesRange) {
  folder.write("a.txt", "0 2e200\n3e200 0\n");
  const Outcome outcome = run("cltile determinant a.txt");
  EXPECT_THAT(outcome.out, testing::MatchesRegex("-1 +922\\.82579[0-9]*\n"));
  EXPECT_THAT(outcome.err, testing::ContainsRegex("determinant +-6e\\+400"));
  folder.write("a.txt", "1 2\n2 4\n");
  expect_failure("cltile determinant a.txt", 3, "singular");
}

TEST_F(Invert, RefusesWhatHasNoInverse) {
  folder.write("a.csv", "1,2\n");
  expect_failure("cltile invert a.csv", 2, "a.csv is 1×2, but only a square matrix");
  expect_failure("cltile invert a.csv --type half", 2, "--type float");
}

TEST_F(Invert, TheExampleIsAsAccurateAsWithLapack) {
  expect_as_good_as_lapack(place("SOURCE_FOLDER", CLTILE_SOURCE_FOLDER) +
                           "/examples/data/covariance.csv");
}

TEST_F(Invert, RealMatricesAreAsAccurateAsWithLapack) {
  const char* const matrices = std::getenv("CLTILE_TEST_MATRICES");
  if (matrices == nullptr) GTEST_SKIP() << "CLTILE_TEST_MATRICES names no folder of .mtx files";
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(matrices)) {
    if (entry.path().extension() != ".mtx") continue;
    expect_as_good_as_lapack(std::filesystem::absolute(entry.path()).string());
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace cltile::test
