// Matrices that need pivoting, scaling or a refusal. Each is tried alone, in a batch, and as the
// corner of a large matrix, because each of those runs other kernels.
#include <cmath>

#include "tests/invert/settings.hpp"
#include "tests/support/device_matrix.hpp"
#include "tests/support/structured.hpp"

namespace cltile::test {
namespace {

std::vector<Report> reports_of_failure(const View& a, const View& x) {
  try {
    invert(shared_context(), a, x);
  } catch (const SingularError& error) {
    return error.reports();
  }
  ADD_FAILURE() << describe(a) << " passed for invertible";
  return std::vector(a.batch(), Report{});
}

void expect_inverse(Type type, const HostMatrix& matrix, const HostMatrix& inverse) {
  for (const auto& [n, batch] : settings) {
    const DeviceMatrix a(type, std::vector(batch, in_corner(matrix, n)));
    EXPECT_LT(invert(shared_context(), a, a).error, 100 * epsilon(type)) << matrix;
    const HostMatrix expected = in_corner(inverse, n);
    EXPECT_TRUE(
        is_within(a.read_batch().back(), expected, Number(8 * epsilon(type)) * absolute(expected)))
        << describe(a);
  }
}

void expect_singular(Type type, const HostMatrix& matrix) {
  for (const auto& [n, batch] : settings) {
    const std::vector matrices(batch, in_corner(matrix, n));
    const DeviceMatrix x(type, matrices, {.layout = row_major});
    const Report report = reports_of_failure(DeviceMatrix(type, matrices), x).back();
    EXPECT_GT(report.info, 0) << matrix;
    EXPECT_GE(report.error, 0.25) << matrix;
    EXPECT_TRUE(is_all_nan(x.read_batch().back())) << matrix;
  }
}

class InvertCase : public testing::TestWithParam<Type> {};

TEST_P(InvertCase, Pivots) {
  expect_inverse(GetParam(), {{0, 1}, {1, 0}}, {{0, 1}, {1, 0}});
  expect_inverse(GetParam(), {{1e-20L, 1}, {1, 1}}, {{-1, 1}, {1, -1e-20L}});
  const HostMatrix cycle{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
  expect_inverse(GetParam(), cycle, transposed(cycle));
}

TEST_P(InvertCase, BadScalingIsNotSingularity) {
  expect_inverse(GetParam(), Number(1e-30L) * identity(3), Number(1e30L) * identity(3));
  expect_inverse(GetParam(), {{1, 0}, {0, 1e-10L}}, {{1, 0}, {0, 1e10L}});
  expect_inverse(GetParam(), {{0x1p65L, 0x1p-65L}, {0x1p65L, -0x1p-65L}},
                 {{0x1p-66L, 0x1p-66L}, {0x1p64L, -0x1p64L}});
  if (is_complex(GetParam())) {
    const Number huge(1e30L, 1e30L);
    expect_inverse(GetParam(), huge * identity(3), Number(1) / huge * identity(3));
  }
}

TEST_P(InvertCase, EdgeSingularMatricesGiveNaN) {
  expect_singular(GetParam(), {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
  expect_singular(GetParam(), {{1, 2}, {nan, 4}});
  expect_singular(GetParam(), {{1, infinity}, {3, 4}});
  expect_singular(GetParam(), {{0, 0}, {0, 0}});
  if (real_type(GetParam()) == Type::float32) expect_singular(GetParam(), hilbert(8));
}

TEST_P(InvertCase, RoundingDoesNotHideAnExactDependence) {
  Random random(7);
  for (const std::size_t n : {2, 3, 4, 7, 20}) {
    std::vector matrices(300, HostMatrix(n, n));
    for (HostMatrix& a : matrices) {
      for (std::size_t i = 0; i + 1 < n; ++i) {
        const auto weight = static_cast<long double>(random() % 7) - 3;
        for (std::size_t j = 0; j < n; ++j) {
          a(i, j) = static_cast<long double>(random() % 1999) - 999;
          a(n - 1, j) += weight * a(i, j);
        }
      }
    }
    const DeviceMatrix a(GetParam(), matrices);
    EXPECT_THAT(reports_of_failure(a, a),
                testing::Each(testing::Field(&Report::info, testing::Gt(0))))
        << describe(a);
  }
}

TEST_P(InvertCase, TheRestOfABatchIsStillInverted) {
  for (const auto& [n, copies] : settings) {
    std::vector<HostMatrix> matrices;
    for (std::size_t copy = 0; copy < copies; ++copy) {
      matrices.push_back(in_corner(identity(3), n));
      matrices.push_back(in_corner({{1, 0, 0}, {0, 1, 0}, {0, 0, 0}}, n));
      matrices.push_back(Number(2) * in_corner(identity(3), n));
    }
    const DeviceMatrix x(GetParam(), matrices);
    const auto reports = reports_of_failure(DeviceMatrix(GetParam(), matrices), x);
    const auto inverses = x.read_batch();
    const std::size_t last = matrices.size() - 3;
    EXPECT_EQ((std::array{reports[last].info, reports[last + 1].info, reports[last + 2].info}),
              (std::array{0, 3, 0}));
    EXPECT_EQ(inverses[last], matrices[0]);
    EXPECT_TRUE(is_all_nan(inverses[last + 1]));
    EXPECT_EQ(inverses[last + 2], Number(0.5) * matrices[0]);
  }
}

TEST_P(InvertCase, EdgeSingularInPlaceIsPutBack) {
  Random random(8);
  for (const auto& [least, batch] : settings) {
    const std::size_t n = std::clamp<std::size_t>(least, 4, cuts_loops_short() ? 70 : 290);
    HostMatrix matrix = random_matrix(random, GetParam(), n, n);
    for (std::size_t j = 0; j < n; ++j) matrix(3, j) = matrix(1, j);
    const DeviceMatrix a(GetParam(), std::vector(batch, matrix),
                         {.layout = row_major, .padding = 1});
    reports_of_failure(a, a);
    EXPECT_EQ(a.read_batch().back(), matrix);
  }
}

TEST_P(InvertCase, EnqueueLeavesReportsOnTheDevice) {
  const DeviceMatrix a(GetParam(), std::vector<HostMatrix>{{{4, 0}, {0, 2}}, {{1, 0}, {0, 0}}});
  const Matrix<float> fields(shared_context(), 2, 3);
  enqueue_invert(shared_context(), a, a, {.device_reports = fields.buffer()});
  std::array<DeviceReport, 2> reports{};
  download_bytes(shared_context(), fields, std::as_writable_bytes(std::span(reports)));
  EXPECT_EQ(reports[0].info, 0);
  EXPECT_FLOAT_EQ(reports[0].rcond, 0.5F);
  EXPECT_LT(reports[0].error, 1e-6F);
  EXPECT_EQ(reports[1].info, 2);
  EXPECT_TRUE(is_all_nan(a.read_batch()[1]));
}

INSTANTIATE_TEST_SUITE_P(Types, InvertCase, testing::ValuesIn(tested_types(false)), type_label);

TEST(Invert, Hilbert4) {
  const DeviceMatrix a(Type::float64, hilbert(4));
  EXPECT_NEAR(1 / invert(shared_context(), a, a).rcond, 28375, 1e-3);
  const HostMatrix first_row = HostMatrix{{1, 0, 0, 0}} * a.read();
  EXPECT_TRUE(is_within(first_row, {{16, -120, 240, -140}}, HostMatrix(1, 4, 1e-7)));
}

TEST(Invert, AnIllConditionedCovarianceKeepsADigit) {
  for (const unsigned seed : {1, 2, 3, 4}) {
    Random random(seed);
    const HostMatrix matrix = conditioned_matrix(random, Type::float32, 100, 1e7, true);
    const DeviceMatrix a(Type::float32, matrix);
    const Report report = invert(shared_context(), a, a);
    EXPECT_THAT(report.error, testing::AllOf(testing::Gt(0.005), testing::Lt(0.15)));
    EXPECT_LT(relative_error(a.read(), inverse_of(matrix)), 4 * report.error);
  }
}

TEST(Invert, MatricesOfNoRowsSucceed) {
  const Matrix<float> a(shared_context(), 0, 0, row_major, 2);
  const Matrix<float> fields(shared_context(), 2, 3);
  EXPECT_EQ(invert_batch(shared_context(), a, a, {.device_reports = fields.buffer()})[1].rcond, 1);
  EXPECT_THAT(fields.download(), testing::ElementsAre(0, 1, 0, 0, 1, 0));
}

TEST(Invert, DeepBatches) {
  for (const std::size_t batch : {0, 1, 65535, 65536, 1000000}) {
    // [1 t; 0 2] has the exact inverse [1 -t/2; 0 1/2].
    std::vector<float> elements, expected;
    for (std::size_t item = 0; item < batch; ++item) {
      const float t = static_cast<float>(item) / 0x1p20F;
      elements.insert(elements.end(), {1, t, 0, 2});
      expected.insert(expected.end(), {1, -t / 2, 0, 0.5F});
    }
    const Matrix<float> a(shared_context(), 2, 2, row_major, batch);
    a.upload(elements);
    EXPECT_EQ(invert_batch(shared_context(), a, a).size(), batch);
    EXPECT_TRUE(a.download() == expected) << batch;
  }
}

}  // namespace
}  // namespace cltile::test
