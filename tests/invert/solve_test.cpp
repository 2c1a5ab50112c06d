#include <cltile/cltile.h>

#include <cmath>

#include "tests/invert/settings.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {
namespace {

double backward_error(const HostMatrix& a, const HostMatrix& b, const HostMatrix& x) {
  return norm(b - a * x) / (norm(a) * norm(x));
}

class Solve : public testing::TestWithParam<Type> {
 protected:
  // B is A times a modest X, which is where multiplying by an inverse is not backward stable.
  void check(std::size_t n, std::size_t sides, std::size_t batch, double condition) {
    const Type type = GetParam();
    std::vector<HostMatrix> matrices, right_sides;
    while (matrices.size() < batch) {
      matrices.push_back(condition == 0 ? random_matrix(random_, type, n, n)
                                        : conditioned_matrix(random_, type, n, condition));
      right_sides.push_back(
          rounded(matrices.back() * random_matrix(random_, type, n, sides), type));
    }
    const DeviceMatrix a(type, matrices, random_placement(random_, true));
    const DeviceMatrix b(type, right_sides, random_placement(random_, true));
    const DeviceMatrix x(type, right_sides, random_placement(random_, false));
    SCOPED_TRACE(describe(a) + " and " + describe(b));

    const auto reports = solve_batch(shared_context(), a, b, x);
    const auto solutions = x.read_batch();
    for (std::size_t item = 0; item < batch; ++item) {
      EXPECT_LE(backward_error(matrices[item], right_sides[item], solutions[item]),
                (4 + static_cast<double>(n) / 16) * epsilon(type));
      const HostMatrix inverse = inverse_of(matrices[item]);
      const HostMatrix exact = true_solution(matrices[item], inverse, right_sides[item]);
      EXPECT_GE(reports[item].error, relative_error(solutions[item], exact) / 10);
      EXPECT_THAT(reports[item].rcond * norm(matrices[item]) * norm(inverse),
                  testing::AllOf(testing::Gt(0.9), testing::Lt(3)));
    }
  }

 private:
  Random random_{11};
};

TEST_P(Solve, EdgeSizes) {
  for (const std::size_t n : {1, 2, 7, 13, 24, 25, 49}) {
    if (is_worth_building(n, GetParam())) check(n, 1 + n % 5, 1, 0);
  }
}

TEST_P(Solve, BlocksAndBatches) {
  check(201, 1, 1, 0);
  check(97, 130, 1, 0);
  check(5, 2, 9, 0);
  check(is_complex(GetParam()) ? 50 : 150, 3, 2, 0);
}

// The most rows that llvmpipe takes, and more columns than it takes in one launch.
TEST_P(Solve, SlowLongLoopsRunToTheirEnd) {
  Random random(12);
  const Type type = GetParam();
  const std::size_t most_rows = type == Type::float32 ? 2048 : 898;
  for (const auto& [n, sides] : {std::array<std::size_t, 2>{most_rows, 1}, {40, 4200}}) {
    const HostMatrix a = rounded(random_matrix(random, type, n, n) + Number(n) * identity(n), type);
    HostMatrix b = random_matrix(random, type, n, sides);
    const DeviceMatrix matrix(type, a), x(type, b);
    solve(shared_context(), matrix, DeviceMatrix(type, b), x);
    EXPECT_LE(backward_error(a, b, x.read()), (4 + static_cast<double>(n) / 16) * epsilon(type));
    b(0, 0) = INFINITY;
    EXPECT_THROW(solve(shared_context(), matrix, DeviceMatrix(type, b), x), NotFiniteError);
  }
}

TEST_P(Solve, IsBackwardStableWhenIllConditioned) {
  check(110, 4, 1, real_type(GetParam()) == Type::float32 ? 1e5 : 1e11);
}

TEST_P(Solve, BadScalingLosesNothing) {
  const DeviceMatrix a(GetParam(), HostMatrix{{0x1p100L, 1}, {0x1p100L, -1}});
  const DeviceMatrix b(GetParam(), HostMatrix{{0x1p-60L, 0x1p100L}, {-0x1p-60L, 0x1p100L}});
  const DeviceMatrix x(GetParam(), HostMatrix(2, 2));
  solve(shared_context(), a, b, x);
  EXPECT_EQ(x.read(), (HostMatrix{{0, 1}, {0x1p-60L, 0}}));
}

TEST_P(Solve, ASingularMatrixGivesNaNEvenIfTheSystemHasSolutions) {
  const DeviceMatrix a(GetParam(), HostMatrix{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
  const DeviceMatrix b(GetParam(), transposed({{6, 15, 24}}));
  const DeviceMatrix x(GetParam(), HostMatrix(3, 1));
  EXPECT_THROW(solve(shared_context(), a, b, x), SingularError);
  EXPECT_TRUE(std::isnan(x.read()(0, 0).real()));
}

INSTANTIATE_TEST_SUITE_P(Types, Solve, testing::ValuesIn(tested_types(false)), type_label);

TEST(SolveFloat, ThroughCTheRestOfABatchIsStillSolved) {
  cltile_context* context = nullptr;
  ASSERT_EQ(cltile_context_create(shared_context().queue(), nullptr, &context), CLTILE_OK);
  const DeviceMatrix a(Type::float32, std::vector<HostMatrix>{{{1, 0}, {0, 0}}, {{0, 2}, {4, 0}}});
  const DeviceMatrix b(Type::float32, transposed({{6, 20}}));
  const DeviceMatrix x(Type::float32, std::vector(2, HostMatrix(2, 1)));
  const std::array views{a.c_matrix(), b.c_matrix(), x.c_matrix()};
  std::array<cltile_report, 2> reports{};
  EXPECT_EQ(cltile_solve(context, &views[0], &views[1], &views[2], reports.data(), nullptr),
            CLTILE_SINGULAR);
  cltile_context_destroy(context);
  EXPECT_EQ(reports[0].info, 2);
  EXPECT_EQ(reports[1].info, 0);
  EXPECT_EQ(x.read_batch()[1], transposed({{5, 3}}));
}

TEST(SolveFloat, TellsWhatUnderflowsWhereDenormalsAreFlushed) {
  const Context flushing(shared_context().queue(), {.flush_denormals = true});
  const auto solution = [&](const HostMatrix& a, long double entry) {
    const DeviceMatrix b(Type::float32, HostMatrix(2, 1, entry)),
        x(Type::float32, HostMatrix(2, 1));
    solve(flushing, DeviceMatrix(Type::float32, a), b, x);
    return x.read();
  };
  EXPECT_EQ(solution({{0x1p100L, 1}, {0x1p100L, -1}}, 0x1p100L), transposed({{1, 0}}));
  EXPECT_EQ(solution(0x1p-40L * identity(2), 0x1p-140L), HostMatrix(2, 1, 0x1p-100L));
  EXPECT_EQ(solution(identity(2), 0), HostMatrix(2, 1));
  EXPECT_THAT([&] { solution(identity(2), 0x1p-140L); },
              testing::ThrowsMessage<SingularError>(testing::HasSubstr("underflows")));
}

TEST(SolveFloat, RefusesWhatDoesNotFit) {
  const Matrix<float> a(shared_context(), 3, 3), b(shared_context(), 2, 3),
      x(shared_context(), 3, 2);
  const auto refusal = [](const char* text) {
    return testing::ThrowsMessage<InvalidArgument>(testing::HasSubstr(text));
  };
  EXPECT_THAT([&] { solve(shared_context(), a, b, x); }, refusal("Did you mean b.transposed()?"));
  EXPECT_THAT([&] { solve(shared_context(), b, x, x); }, refusal("must be square"));
  EXPECT_THAT([&] { solve(shared_context(), a, x, b); }, refusal("b is 3×2, but x is 2×3"));
  EXPECT_THAT([&] { solve(shared_context(), a, x, x); }, refusal("overlaps b"));
}

}  // namespace
}  // namespace cltile::test
