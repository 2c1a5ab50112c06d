// An inverse's residuals against those of LAPACK's getri and potri, and matrices whose pivots grow.
#include <fmt/core.h>

#include <complex>
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <cblas.h>
#include <lapacke.h>

#include <cmath>

#include "tests/invert/settings.hpp"
#include "tests/support/device_matrix.hpp"
#include "tests/support/structured.hpp"

namespace cltile::test {
namespace {

// The larger of ‖A·X - I‖₁ and ‖X·A - I‖₁, in double.
double larger_residual(const std::vector<float>& a, const std::vector<float>& x, int n) {
  const std::vector<double> wide_a(a.begin(), a.end()), wide_x(x.begin(), x.end());
  double larger = 0;
  for (const auto& [left, right] : {std::pair(&wide_a, &wide_x), {&wide_x, &wide_a}}) {
    std::vector<double> residual(a.size());
    for (int i = 0; i < n; ++i) residual[static_cast<std::size_t>(i) * (n + 1)] = 1;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, left->data(), n,
                right->data(), n, -1, residual.data(), n);
    larger = std::max(larger, LAPACKE_dlange(LAPACK_ROW_MAJOR, '1', n, n, residual.data(), n));
  }
  return larger;
}

double residual_over_lapacks(const HostMatrix& matrix, bool definite = false) {
  const int n = static_cast<int>(matrix.rows());
  std::vector<float> a;
  for (const Number x : matrix) a.push_back(static_cast<float>(x.real()));
  std::vector<float> theirs = a;
  std::vector<lapack_int> pivots(matrix.rows());
  if (definite) {
    EXPECT_EQ(LAPACKE_spotrf(LAPACK_COL_MAJOR, 'L', n, theirs.data(), n), 0);
    EXPECT_EQ(LAPACKE_spotri(LAPACK_COL_MAJOR, 'L', n, theirs.data(), n), 0);
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      for (std::size_t j = 0; j < i; ++j)
        theirs[i * matrix.rows() + j] = theirs[j * matrix.rows() + i];
    }
  } else {
    EXPECT_EQ(LAPACKE_sgetrf(LAPACK_ROW_MAJOR, n, n, theirs.data(), n, pivots.data()), 0);
    EXPECT_EQ(LAPACKE_sgetri(LAPACK_ROW_MAJOR, n, theirs.data(), n, pivots.data()), 0);
  }
  const Matrix<float> ours(shared_context(), matrix.rows(), matrix.rows());
  ours.upload(a);
  invert(shared_context(), ours, ours, {.positive_definite = definite});
  return larger_residual(a, ours.download(), n) / larger_residual(a, theirs, n);
}

TEST(Residuals, AreLikeLapacksOnKernelsAndCovariances) {
  Random random(41);
  std::vector<HostMatrix> matrices;
  for (const std::size_t n : {30, 100, 250, 350, 600})
    matrices.push_back(gaussian_kernel(random, n, 0.18L, 1e-3L));
  for (const double condition : {1e3, 1e6})
    matrices.push_back(conditioned_matrix(random, Type::float32, 120, condition, true));
  double product = 1;
  for (const HostMatrix& a : matrices) {
    const double ratio = residual_over_lapacks(a);
    fmt::print("n = {}: {:.2g} times LAPACK's residual\n", a.rows(), ratio);
    EXPECT_LE(ratio, 8);
    product *= ratio;
  }
  EXPECT_LE(std::pow(product, 1.0 / static_cast<double>(matrices.size())), 3);
}

// Matérn's kernel on a line. Its factor's inverse is like a high derivative, and cancels heavily.
HostMatrix smooth_kernel(std::size_t n) {
  HostMatrix a = 1e-4L * identity(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      const long double distance = 5.0L * (std::max(i, j) - std::min(i, j)) / n;
      a(i, j) += (1 + distance) * std::exp(-distance);
    }
  }
  return a;
}

TEST(Residuals, OfADefiniteInverseAreLikePotris) {
  Random random(43);
  std::vector<HostMatrix> matrices;
  for (const std::size_t n : {30, 100, 350, 600}) {
    matrices.push_back(gaussian_kernel(random, n, 0.18L, 1e-3L));
    if (n < 600 || !cuts_loops_short()) matrices.push_back(smooth_kernel(n));
  }
  for (const double condition : {1e3, 1e6})
    matrices.push_back(conditioned_matrix(random, Type::float32, 120, condition, true));
  for (const HostMatrix& a : matrices) {
    const double ratio = residual_over_lapacks(a, true);
    fmt::print("n = {}: {:.2g} times LAPACK's residual\n", a.rows(), ratio);
    EXPECT_LE(ratio, 5);
  }
}

// Foster's quadrature of a Volterra equation.
HostMatrix foster(std::size_t n) {
  const long double kh = 2.0L / 3, c = 6;
  HostMatrix a = identity(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i && i > 0; ++j) a(i, j) -= j == 0 || j == i ? kh / 2 : kh;
    a(i, n - 1) -= 1 / c;
  }
  return a;
}

// Wright's multiple shooting for y' = [-1/6 1; 1 -1/6]·y, in steps of 0.3.
HostMatrix wright(std::size_t n) {
  const long double decay = std::exp(-0.05L);
  HostMatrix a = identity(n);
  a(0, n - 2) = a(1, n - 1) = 1;
  for (std::size_t i = 2; i < n; ++i) {
    a(i, i - 2) = -decay * std::cosh(0.3L);
    a(i, (i - 2) ^ 1U) = -decay * std::sinh(0.3L);
  }
  return a;
}

TEST(Residuals, AreSmallWherePartialPivotingFails) {
  Random random(42);
  for (const Type type : tested_types(false)) {
    for (const HostMatrix& model : {wilkinson(55), foster(61), wright(302)}) {
      const HostMatrix a = rounded(model, type);
      const HostMatrix b = random_matrix(random, type, a.rows(), 1);
      const DeviceMatrix matrix(type, a), x(type, b);
      solve(shared_context(), matrix, DeviceMatrix(type, b), x);
      EXPECT_LE(norm(b - a * x.read()), 20 * epsilon(type) * norm(a) * norm(x.read())) << a.rows();
      invert(shared_context(), matrix, matrix);
      EXPECT_LE(relative_error(matrix.read() * (a * b), b), 2000 * epsilon(type)) << a.rows();
    }
  }
}

}  // namespace
}  // namespace cltile::test
