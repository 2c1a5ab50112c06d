// A report's `error` is never below a tenth of the true error, and typically within 100 times it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tests/precision/inverting.hpp"

namespace cltile::test {
namespace {

class HonestReport : public testing::TestWithParam<Arithmetic> {
 protected:
  static Type type() { return GetParam().type; }

  // Powers of two leave the true inverse known, however badly they scale the matrix.
  std::vector<long double> scales(std::size_t n, int reach) {
    std::vector<long double> drawn;
    std::uniform_int_distribution exponent(-reach, reach);
    while (drawn.size() < n) drawn.push_back(std::ldexp(1.0L, exponent(random)));
    return drawn;
  }

  // The matrices go as a batch, since a CPU has a kernel of its own for tiny ones.
  void check(const std::vector<HostMatrix>& models, int reach) {
    const auto rows = scales(models[0].rows(), reach);
    const auto cols = scales(models[0].rows(), reach);
    std::vector<HostMatrix> batch;
    batch.reserve(models.size());
    for (const HostMatrix& model : models) batch.push_back(scaled(model, rows, cols));
    const Context& context = GetParam().context();
    const DeviceMatrix x(type(), batch, {}, context);
    std::vector<Report> reports;
    try {
      reports = invert_batch(context, DeviceMatrix(type(), batch, {}, context), x);
    } catch (const SingularError& error) {
      reports = error.reports();
    }
    const auto inverses = x.read_batch();
    const auto reciprocals = [](std::vector<long double> values) {
      for (long double& value : values) value = 1 / value;
      return values;
    };
    for (std::size_t item = 0; item < batch.size(); ++item) {
      if (reports[item].info != 0) {
        ++refused;
        continue;
      }
      const double error = relative_error(
          inverses[item], scaled(inverse_of(models[item]), reciprocals(cols), reciprocals(rows)));
      EXPECT_GE(reports[item].error, error / 10)
          << "n " << rows.size() << ", reach " << reach << ", matrix " << item << ", rcond "
          << reports[item].rcond;
      ratios.push_back(reports[item].error / error);
    }
  }

  double typical_ratio() {
    std::ranges::sort(ratios);
    const auto at = [&](std::size_t percent) {
      return ratios.at((ratios.size() - 1) * percent / 100);
    };
    fmt::print(
        "reported / true error of {} matrices: least {:.2g}, median {:.2g}, 90% {:.2g}; {} "
        "singular\n",
        ratios.size(), at(0), at(50), at(90), refused);
    return at(50);
  }

  Random random{16};
  std::vector<double> ratios;
  std::size_t refused = 0;
};

TEST_P(HonestReport, FromPerfectConditionToPastSingular) {
  for (const std::size_t n : {2, 3, 5, 9, 20}) {
    for (const int reach : {0, 25}) {
      std::vector<HostMatrix> models;
      for (double condition = 1; condition * GetParam().roundoff() < 1e3; condition *= 1.7) {
        models.push_back(conditioned_matrix(random, type(), n, condition, models.size() % 2 == 0));
      }
      check(models, reach);
      EXPECT_LT(refused, ratios.size());
    }
  }
  EXPECT_GT(refused, 0U);
  EXPECT_LE(typical_ratio(), 100);
}

TEST_P(HonestReport, OfABlockedInversion) {
  const std::size_t n = first_blocked_size(GetParam().type, GetParam().context());
  // Several matrices, since the true error of any one can be tiny by luck.
  for (const int reach : {0, 0, 2, 25, 25})
    check({conditioned_matrix(random, type(), n, 0.03 / GetParam().roundoff())}, reach);
  EXPECT_LE(typical_ratio(), 100);
}

// Wilkinson's pattern doubles the last column at every step, though the condition is only about n.
TEST_P(HonestReport, WithLargePivotGrowth) {
  std::uniform_real_distribution<long double> nearly_one(0.9L, 1);
  for (const std::size_t n : {6, 10, 13, 16, 19, 22, 25, 28, 40, 54}) {
    std::vector batch(n < 30 ? 24 : 4, identity(n));
    for (HostMatrix& a : batch) {
      for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < i; ++j) a(i, j) = -nearly_one(random);
        a(i, n - 1) = 2 * nearly_one(random) - 0.8L;
      }
      a = rounded(a, type());
    }
    check(batch, 0);
    check(batch, 25);
  }
  EXPECT_LE(typical_ratio(), 100);
}

// One row is the exact sum of two others, in entries that use every bit of the type.
TEST_P(HonestReport, NeverPassesAnExactlySingularMatrix) {
  const int bits = real_type(type()) == Type::float32 ? 22 : 51;
  const auto on_grid = [&](long double x) {
    return std::ldexp(std::rint(std::ldexp(x, bits)), -bits);
  };
  for (const std::size_t n : {3, 4, 6, 17}) {
    std::vector<HostMatrix> batch;
    while (batch.size() < 300) {
      HostMatrix a = random_matrix(random, type(), n, n);
      for (Number& x : a) x = {on_grid(x.real()), on_grid(x.imag())};
      for (std::size_t j = 0; j < n; ++j) a(n - 1, j) = a(0, j) + a(1, j);
      batch.push_back(batch.size() % 2 == 0 ? a : transposed(a));
    }
    const DeviceMatrix a(type(), batch, {}, GetParam().context());
    enqueue_invert(GetParam().context(), a, a);
    const auto passed = [](const HostMatrix& x) { return !std::isnan(norm(x)); };
    EXPECT_EQ(std::ranges::count_if(a.read_batch(), passed), 0) << n;
  }
}

INSTANTIATE_TEST_SUITE_P(Arithmetics, HonestReport, testing::ValuesIn(tested_arithmetics()),
                         arithmetic_label);

}  // namespace
}  // namespace cltile::test
