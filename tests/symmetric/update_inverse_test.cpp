#include <bit>
#include <iostream>

#include "tests/symmetric/oracle.hpp"

namespace cltile::test {
namespace {

bool is_all_nan(const HostMatrix& a) {
  return std::ranges::all_of(a, [](Number element) { return std::isnan(element.real()); });
}

struct DeviceReports {
  explicit DeviceReports(std::size_t count) : words(shared_context(), count, 3) {}
  UpdateInverseOptions options() const { return {words.buffer()}; }
  DeviceReport operator[](std::size_t item) const {
    const std::vector<float> all = words.download();
    return {std::bit_cast<int>(all[3 * item]), all[3 * item + 1], all[3 * item + 2]};
  }
  Matrix<float> words;
};

class UpdateInverse : public testing::TestWithParam<Type> {
 protected:
  HostMatrix regular(std::size_t n) {
    return rounded(
        Number(0.5 / std::sqrt(n)) * random_matrix(random, type, n, n) + Number(2) * identity(n),
        type);
  }
  DeviceMatrix place(const std::vector<HostMatrix>& values, bool is_input) {
    return {type, values, random_placement(random, is_input)};
  }

  // With X the old inverse and Y the new, Y·(beta·I + alpha·x·yᵀ·X) = X. That takes no inversion.
  void expect_update(std::size_t n, std::size_t batch) {
    const Scalar alpha(0.75 / static_cast<double>(n),
                       is_complex(type) ? -0.01 / static_cast<double>(n) : 0);
    const Scalar beta(random() % 2 == 0 ? 1 : 0.9, is_complex(type) ? 0.125 : 0);
    std::vector<HostMatrix> old, x, y;
    for (std::size_t item = 0; item < batch; ++item) {
      old.push_back(regular(n));
      x.push_back(random_matrix(random, type, n, 1));
      y.push_back(
          rounded(conjugated(x[item]) + Number(0.1) * random_matrix(random, type, n, 1), type));
    }
    const DeviceMatrix inverse = place(old, false);
    const DeviceReports reports(batch);
    update_inverse(context, alpha, place(x, true), place(y, true).transposed(), beta, inverse,
                   reports.options());
    const auto updated = inverse.read_batch();
    for (std::size_t item = 0; item < batch; ++item) {
      const HostMatrix back =
          number_of(beta) * updated[item] +
          (number_of(alpha) * (updated[item] * x[item])) * (transposed(y[item]) * old[item]);
      ASSERT_LT(relative_error(back, old[item]), 24 * epsilon(type)) << describe(inverse);
    }
    const DeviceReport last = reports[batch - 1];
    EXPECT_EQ(last.info, 0);
    EXPECT_THAT(last.rcond, testing::AllOf(testing::Gt(0.01), testing::Le(1)));
    EXPECT_THAT(last.error / epsilon(type), testing::AllOf(testing::Gt(1), testing::Lt(1000)));
  }

  const Type type = GetParam();
  const Context& context = shared_context();
  Random random{28};
};

TEST_P(UpdateInverse, EdgeIsRightAtEverySize) {
  for (const std::size_t n : {1, 2, 3, 4, 7, 8, 9, 16, 21, 37, 131}) expect_update(n, 1 + n % 4);
  expect_update(5, 300);
  expect_update(259, 2);  // in tiles on a GPU
}

TEST_P(UpdateInverse, IsRightWhenCoresShareAMatrix) {
  expect_update(static_cast<std::size_t>(std::sqrt((1 << 20) / size_of(type))) + 3, 1);
}

TEST_P(UpdateInverse, GivesTheInverseOfTheSum) {
  const HostMatrix a = conditioned_matrix(random, type, 30, 100);
  const HostMatrix x = random_matrix(random, type, 30, 1), y = random_matrix(random, type, 30, 1);
  const DeviceMatrix inverse = place({rounded(inverse_of(a), type)}, false);
  const DeviceReports reports(1);
  update_inverse(context, -2, place({x}, true), place({y}, true), 0.5, inverse, reports.options());
  const HostMatrix expected = inverse_of(Number(0.5) * a - Number(2) * x * transposed(y));
  EXPECT_LT(relative_error(inverse.read(), expected), reports[0].error);
  EXPECT_LT(reports[0].error, 1e4 * epsilon(type));
}

// Taking away A's first column leaves a singular matrix, but only rounding errors as denominator.
TEST_P(UpdateInverse, EdgeASingularResultIsNanAndTheRestOfItsBatchIsDone) {
  for (const std::size_t n : {1, 3, 20}) {
    const HostMatrix a = conditioned_matrix(random, type, n, n == 1 ? 1 : 50);
    const HostMatrix old = rounded(inverse_of(a), type);
    HostMatrix first(n, 1), not_finite = old;
    first(0, 0) = 1;
    not_finite(n - 1, n - 1) = std::numeric_limits<long double>::infinity();
    const HostMatrix column = a * first;
    const DeviceMatrix inverse = place({old, old, not_finite, old}, false);
    const DeviceMatrix x =
        place({column, Number(0.5) * column, first, HostMatrix(n, 1, not_a_number)}, true);
    const DeviceReports reports(4);
    update_inverse(context, -1, x, place({first}, true), 1, inverse, reports.options());
    const auto results = inverse.read_batch();
    for (const std::size_t item : {0, 2, 3}) {
      EXPECT_TRUE(is_all_nan(results[item])) << n << ", item " << item;
      EXPECT_EQ(reports[item].info, 1);
      EXPECT_GE(reports[item].error, 0.25);
    }
    EXPECT_LT(reports[0].rcond, 16 * epsilon(type));
    EXPECT_EQ(reports[1].info, 0);
    EXPECT_LT(relative_error(results[1], inverse_of(a - Number(0.5) * column * transposed(first))),
              reports[1].error);
  }
}

INSTANTIATE_TEST_SUITE_P(Types, UpdateInverse, testing::ValuesIn(tested_types(false)), type_label);

HostMatrix updated_in_float(Scalar alpha, const HostMatrix& x, Scalar beta, const HostMatrix& old) {
  const DeviceMatrix inverse(in_float, old), vector(in_float, x);
  update_inverse(shared_context(), alpha, vector, vector, beta, inverse);
  return inverse.read();
}

TEST(UpdateInverseCase, EdgeALargeSingularResultIsNanInEveryTile) {
  HostMatrix last(520, 1);
  last(519, 0) = 1;
  EXPECT_TRUE(is_all_nan(updated_in_float(-1, last, 1, identity(520))));
}

TEST(UpdateInverseCase, AResultThatCancelsOrOverflowsIsNan) {
  EXPECT_TRUE(is_all_nan(updated_in_float(1, HostMatrix(1, 1, 1e5), 1, identity(1))));
  EXPECT_TRUE(is_all_nan(updated_in_float(0, HostMatrix(9, 1), 1e-20, Number(1e20) * identity(9))));
}

TEST(UpdateInverseCase, TinyAndZeroAlphasAndSmallScalesWork) {
  EXPECT_EQ(updated_in_float(0x1.8p-159, HostMatrix({{0x1p80L}, {0}}), 1, identity(2)),
            HostMatrix({{0.25, 0}, {0, 1}}));
  EXPECT_EQ(updated_in_float(0, HostMatrix(2, 1, not_a_number), 0.5, identity(2)),
            Number(2) * identity(2));
  EXPECT_EQ(updated_in_float(1, HostMatrix(1, 1, 0x1p50L), 1, HostMatrix(1, 1, 0x1p-100L)),
            HostMatrix(1, 1, 0x1p-101L));
  EXPECT_EQ(updated_in_float(1, HostMatrix(1, 1, 0x1p-50L), 1, HostMatrix(1, 1, 0x1p100L)),
            HostMatrix(1, 1, 0x1p99L));
}

TEST(UpdateInverseCase, BadOperandsAreRefusedAndCWorks) {
  const Context& context = shared_context();
  const DeviceMatrix a(in_float, identity(2)), x(in_float, HostMatrix({{1}, {0}}));
  const DeviceMatrix half(Type::float16, identity(2));
  EXPECT_REFUSED(update_inverse(context, 1, x, x, 0, a), "beta is 0");
  EXPECT_REFUSED(update_inverse(context, 1, x, x, 1e-40, a), "1/beta is outside");
  EXPECT_REFUSED(update_inverse(context, 1e-200, x, x, 1, a), "out of reach in float");
  EXPECT_REFUSED(update_inverse(context, NAN, x, x, 1, a), "must be finite");
  EXPECT_REFUSED(update_inverse(context, 1, x, x.block(0, 0, 1, 1), 1, a), "y needs 2 elements");
  EXPECT_REFUSED(update_inverse(context, 1, a.column(0), x, 1, a), "overlaps x");
  EXPECT_REFUSED(update_inverse(context, 1, x, x, 1, x), "must be square");
  EXPECT_REFUSED(update_inverse(context, 1, x, x, 1, half), "half");
  EXPECT_REFUSED(update_inverse(context, 1, x, x, 1, a, {a.buffer()}), "overlaps inverse");
  EXPECT_REFUSED(update_inverse(context, 1, x, x, 1, a, {x.buffer()}), "device_reports");

  const DeviceReports reports(1);
  const cltile_update_inverse_options options{sizeof options, reports.words.buffer()};
  const cltile_vector vector = c_vector(x);
  const cltile_matrix matrix = a.c_matrix();
  EXPECT_EQ(cltile_update_inverse(c_context().get(), {2, 0}, &vector, &vector, {2, 0}, &matrix,
                                  &options, nullptr),
            CLTILE_OK);
  EXPECT_EQ(a.read(), HostMatrix({{0.25, 0}, {0, 0.5}}));
  EXPECT_EQ(reports[0].rcond, 1);

  const View none = x.block(0, 0, 0, 1);
  update_inverse(context, 1, none, none, 1, a.block(0, 0, 0, 0), reports.options());
  EXPECT_EQ(reports.words.download(), (std::vector<float>{0, 1, 0}));
}

// The inverse of a covariance of condition about 1000, after this many samples. The oracle adds up
// the covariance itself, and inverts it once.
double drift(Type type, double beta, std::size_t updates) {
  constexpr std::size_t n = 16, pool = 1009;
  Random random(29);
  const HostMatrix mixing = conditioned_matrix(random, type, n, 30);
  const HostMatrix samples = rounded(mixing * random_matrix(random, type, n, pool), type);
  const DeviceMatrix x(type, samples), inverse(type, identity(n));
  HostMatrix covariance = identity(n);
  for (std::size_t step = 0; step < updates; ++step) {
    const std::size_t col = random() % pool;
    update_inverse(shared_context(), 1, x.column(col), x.column(col), beta, inverse);
    for (std::size_t at = 0; at < n * n; ++at) {
      Number& element = covariance(at / n, at % n);
      element = beta * element.real() + samples(at / n, col).real() * samples(at % n, col).real();
    }
    if (step % 1000 == 0) shared_context().finish();
  }
  const double error = relative_error(inverse.read(), inverse_of(covariance));
  std::cout << name_of(type) << ", beta " << beta << ", " << updates << " updates: " << error
            << '\n';
  return error;
}

TEST(UpdateInverseDrift, StaysSmallWhereOldSamplesAreForgotten) {
  EXPECT_LT(drift(in_float, 0.99, 100'000), 1000 * epsilon(in_float));
}

TEST(UpdateInverseDrift, SlowForEachForgettingFactor) {
  for (const Type type : {Type::float32, Type::float64}) {
    for (const double beta : {0.99, 0.9999, 1.0}) {
      for (const std::size_t updates : {1000, 100'000}) {
        const double remembered = std::min(1 / (1 - beta), static_cast<double>(updates));
        EXPECT_LT(drift(type, beta, updates), (1000 + remembered) * epsilon(type));
      }
    }
  }
}

}  // namespace
}  // namespace cltile::test
