// Inverses of seeded random matrices, against a long double oracle, through every method.
#include "tests/invert/settings.hpp"
#include "tests/support/device_matrix.hpp"

#include "host/internals.hpp"

namespace cltile::test {
namespace {

class InvertProperty : public testing::TestWithParam<Type> {
 protected:
  static std::size_t first_large() { return first_blocked_size(GetParam()); }

  void check(std::size_t n, std::size_t batch, bool in_place) {
    const Type type = GetParam();
    std::vector<HostMatrix> matrices;
    while (matrices.size() < batch) matrices.push_back(random_matrix(random_, type, n, n));
    const DeviceMatrix a(type, matrices, random_placement(random_, !in_place));
    const DeviceMatrix apart(type, matrices, random_placement(random_, false));
    const DeviceMatrix& x = in_place ? a : apart;
    SCOPED_TRACE(describe(a) + (in_place ? " in place" : " to " + describe(x)));

    const auto reports = invert_batch(shared_context(), a, x);
    const auto inverses = x.read_batch();
    for (std::size_t item = 0; item < batch; ++item) {
      const HostMatrix exact = inverse_of(matrices[item]);
      const double condition = norm(matrices[item]) * norm(exact);
      const double error = relative_error(inverses[item], exact);
      ASSERT_LE(error, 8 * epsilon(type) * condition) << "matrix " << item;
      ASSERT_NEAR(reports[item].rcond * condition, 1, 1e-4 + 2 * error) << "matrix " << item;
      ASSERT_GE(reports[item].error, error / 10) << "matrix " << item;
    }
    if (!in_place) {
      EXPECT_EQ(a.read_batch(), matrices);
    }
  }

 private:
  Random random_{5};
};

TEST_P(InvertProperty, EdgeSizesOfOneLaunch) {
  for (const std::size_t n : {1, 2, 3, 5, 6, 7, 8, 13, 16, 17, 24, 25, 33}) {
    if (!is_worth_building(n, GetParam())) continue;
    check(n, 1, n % 2 == 0);
    check(n, 19, n % 3 == 0);
  }
}

TEST_P(InvertProperty, EdgeOfTheBlockedMethod) {
  check(first_large() - 1, 1, false);
  check(first_large(), 1, true);
}

TEST_P(InvertProperty, BlockedMatricesAndBatches) {
  check(first_large() + 7, 1, false);
  check(first_large() + 1, 2, true);
  if (!is_complex(GetParam())) check(385, 1, false);
}

// Too large for the exact inverse, so X is held to what it makes of one vector.
TEST_P(InvertProperty, SlowWidestPanels) {
  const plan::Target& target = Internals(shared_context()).target();
  const std::size_t n = target.is_cpu() && !target.emulates(GetParam()) ? 1541 : first_large() + 40;
  Random random(6);
  const HostMatrix a = random_matrix(random, GetParam(), n, n);
  const HostMatrix v = random_matrix(random, GetParam(), n, 1);
  const DeviceMatrix x(GetParam(), a);
  invert(shared_context(), x, x);
  const HostMatrix inverse = x.read();
  EXPECT_LE(relative_error(inverse * (a * v), v), epsilon(GetParam()) * norm(a) * norm(inverse));
}

TEST_P(InvertProperty, GivesTheSameBitsInEitherLayout) {
  Random random(6);
  for (const std::size_t n : {std::size_t{9}, first_large() + 3}) {
    const HostMatrix matrix = random_matrix(random, GetParam(), n, n);
    std::vector<HostMatrix> inverses;
    for (const Layout from : {row_major, col_major}) {
      for (const Layout to : {row_major, col_major}) {
        const DeviceMatrix x(GetParam(), matrix, {.layout = to});
        invert(shared_context(), DeviceMatrix(GetParam(), matrix, {.layout = from}), x);
        inverses.push_back(x.read());
      }
    }
    EXPECT_THAT(inverses, testing::Each(inverses[0]));
  }
}

INSTANTIATE_TEST_SUITE_P(Types, InvertProperty, testing::ValuesIn(tested_types(false)), type_label);

}  // namespace
}  // namespace cltile::test
