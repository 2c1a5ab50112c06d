// The option `positive_definite`, against a long double oracle, through every method.
#include <cstdlib>

#include "tests/invert/settings.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/outcomes.hpp"
#include "tests/support/structured.hpp"

namespace cltile::test {
namespace {

using testing::HasSubstr;

HostMatrix adjoint_of(const HostMatrix& a) { return conjugated(transposed(a)); }

class Definite : public testing::TestWithParam<Type> {
 protected:
  static bool is_float() { return real_type(GetParam()) == Type::float32; }

  static HostMatrix hermitian(const HostMatrix& half) {
    return rounded(half + adjoint_of(half), GetParam());
  }

  // Its condition is near 10.
  HostMatrix easy_matrix(std::size_t n) {
    return hermitian(random_matrix(random, GetParam(), n, n) +
                     Number(1 + 1.5L * std::sqrt(n)) * identity(n));
  }

  void check(std::size_t n, std::size_t batch, bool in_place) {
    const Type type = GetParam();
    const Context& context = shared_context();
    std::vector<HostMatrix> matrices;
    while (matrices.size() < batch) matrices.push_back(easy_matrix(n));
    const DeviceMatrix a(type, matrices, random_placement(random, !in_place));
    const DeviceMatrix apart(type, matrices, random_placement(random, false));
    const DeviceMatrix& x = in_place ? a : apart;
    SCOPED_TRACE(describe(a) + (in_place ? " in place" : " to " + describe(x)));

    const HostMatrix sides = random_matrix(random, type, n, 2);
    const DeviceMatrix b(type, sides), y(type, std::vector(batch, sides)),
        z(type, std::vector(batch, sides));
    solve(context, a, b, y, {.positive_definite = true});
    solve(context, factor(context, a, {.positive_definite = true}), b, z);
    const auto reports = invert_batch(context, a, x, {.positive_definite = true});
    const auto inverses = x.read_batch(), solved = y.read_batch(), factored = z.read_batch();
    for (std::size_t item = 0; item < batch; ++item) {
      const HostMatrix exact = inverse_of(matrices[item]);
      const double condition = norm(matrices[item]) * norm(exact);
      const double error = relative_error(inverses[item], exact),
                   bound = 4 * epsilon(type) * condition;
      ASSERT_LE(error, bound) << "matrix " << item;
      ASSERT_TRUE(inverses[item] == adjoint_of(inverses[item])) << "matrix " << item;
      ASSERT_NEAR(reports[item].rcond * condition, 1, 1e-4) << "matrix " << item;
      ASSERT_GE(reports[item].error, error / 10) << "matrix " << item;
      ASSERT_LE(relative_error(solved[item], exact * sides), bound) << "matrix " << item;
      ASSERT_LE(relative_error(factored[item], exact * sides), bound) << "matrix " << item;
    }
  }

  // The corner is in the last matrix of each setting, behind sound ones.
  void expect_failure(const HostMatrix& corner, Cause cause, const std::string& words,
                      int step = 0) {
    const Context& context = shared_context();
    for (const auto [n, batch] : settings) {
      std::vector matrices(batch, in_corner(identity(corner.rows()), n));
      matrices.back() = in_corner(corner, n);
      const DeviceMatrix a(GetParam(), matrices), x(GetParam(), matrices);
      const DeviceMatrix b(GetParam(), HostMatrix(a.rows(), 1, 1)),
          y(GetParam(), std::vector(batch, HostMatrix(a.rows(), 1)));
      for (const Outcomes& outcomes :
           {outcomes_of([&] { return invert_batch(context, a, x, {.positive_definite = true}); }),
            outcomes_of([&] { return solve_batch(context, a, b, y, {.positive_definite = true}); }),
            outcomes_of(
                [&] { return factor(context, a, {.positive_definite = true}).reports(); })}) {
        SCOPED_TRACE(testing::Message() << describe(a) << "\n" << corner);
        EXPECT_EQ(outcomes.causes.back(), cause);
        EXPECT_EQ(std::ranges::count(outcomes.causes, Cause::none), batch - 1);
        EXPECT_THAT(outcomes.message, HasSubstr(words));
        if (step > 0) {
          EXPECT_EQ(outcomes.reports.back().info, step);
        }
      }
      EXPECT_TRUE(is_all_nan(x.read_batch().back()));
      EXPECT_TRUE(is_all_nan(y.read_batch().back()));
    }
  }

  // XᵀX of a few small integers is exact, and singular where X has too few rows.
  HostMatrix hard_matrix(std::size_t n, bool is_singular) {
    if (!is_singular) {
      const double digits = std::uniform_real_distribution(0.0, is_float() ? 9.0 : 16.0)(random);
      return hermitian(conditioned_matrix(random, GetParam(), n, std::pow(10, digits), true));
    }
    HostMatrix x(1 + random() % (n - 1), n);
    for (Number& entry : x)
      entry =
          Number(static_cast<int>(random() % 19) - 9, is_complex(GetParam()) ? random() % 3 : 0);
    return adjoint_of(x) * x;
  }

  Random random{7};
};

TEST_P(Definite, EdgeOfASmallSize) { check(13, 19, true); }

TEST_P(Definite, EdgeOfSeveralBlocks) { check(151, 2, false); }

TEST_P(Definite, SmallMatricesAndBatches) {
  for (const std::size_t n : {1, 2, 3, 4, 5, 6, 8, 16, 17, 31, 32, 33, 49, 100}) {
    if (!is_worth_building(n, GetParam())) continue;
    check(n, 1, n % 2 == 0);
    check(n, n < 40 ? 19 : 3, n % 3 == 0);
  }
}

TEST_P(Definite, LargeMatrices) {
  const std::size_t first_large = first_blocked_size(GetParam());
  check(first_large - 1, 1, false);
  check(first_large + 7, 1, true);
  check(first_large + 40, 2, false);
  if (!is_complex(GetParam())) check(433, 1, false);
}

TEST_P(Definite, OtherMatricesAreReportedAsWhatTheyAre) {
  const std::string symmetric = is_complex(GetParam()) ? "not Hermitian" : "not symmetric";
  const long double huge = is_float() ? 0x1p100L : 0x1p900L;
  expect_failure({{2, 1, 0}, {1, 2, 0}, {0.001L, 0, 2}}, Cause::not_symmetric, symmetric);
  expect_failure({{2, 1, 0.001L}, {1, 2, 0}, {0, 0, 2}}, Cause::not_symmetric, symmetric);
  expect_failure({{huge, 0, 0}, {0, 1 / huge, 0.5L / huge}, {0, 0, 1 / huge}}, Cause::not_symmetric,
                 symmetric);
  expect_failure({{1, 2, 0}, {2, 1, 0}, {0, 0, -1}}, Cause::not_positive_definite,
                 "not positive definite", 2);
  expect_failure({{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, Cause::not_positive_definite, "step 3", 3);
  expect_failure({{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}, Cause::not_positive_definite, "step 1", 1);
  expect_failure({{1 / huge, huge, 0}, {huge, 1 / huge, 0}, {0, 0, 1}},
                 Cause::not_positive_definite, "step 2");
  expect_failure({{1, 0, nan}, {0, 1, 0}, {0, 0, 1}}, Cause::not_finite, "not finite");
  expect_failure({{1, 0, 0}, {0, infinity, 0}, {0, 0, 1}}, Cause::not_finite, "not finite");
  if (is_complex(GetParam())) {
    const Number i(0, 1);
    expect_failure({{2, i, 0}, {i, 2, 0}, {0, 0, 2}}, Cause::not_symmetric, symmetric);
    expect_failure({{2, 0, 0}, {0, 2.0L + i, 0}, {0, 0, 2}}, Cause::not_symmetric, symmetric);
  }
}

// Some of the matrices are symmetric only to within rounding, and the error must cover that too.
TEST_P(Definite, ReportsAreHonestAtAnyConditionAndScale) {
  const Context& context = shared_context();
  const Type type = GetParam();
  std::size_t accepted = 0;
  const char* asked = std::getenv("CLTILE_TEST_SWEEP");
  for (std::size_t turn = 0; turn < (asked != nullptr ? std::stoul(asked) / 500 : 8); ++turn) {
    const std::size_t n = std::array<std::size_t, 4>{3, 4, 13, 45}[turn % 4];
    std::vector<HostMatrix> plain, matrices;
    std::vector<std::vector<long double>> units;
    for (std::size_t item = 0; item < (n < 40 ? 4000 / n / n + 16 : 8); ++item) {
      HostMatrix a = hard_matrix(n, item % 4 == 0);
      for (Number& entry : a)
        entry *= 1.0L + (item % 4 == 1 ? static_cast<double>(random() % 30) * epsilon(type) : 0.0);
      std::vector<long double> scales(n, 1), inverses(n, 1);
      for (std::size_t i = 0; i < n && item % 3 == 0; ++i) {
        scales[i] = std::ldexp(1.0L, static_cast<int>(random() % 61) - 30);
        inverses[i] = 1 / scales[i];
      }
      plain.push_back(rounded(a, type));
      matrices.push_back(scaled(plain.back(), scales, scales));
      units.push_back(inverses);
    }
    const HostMatrix side = random_matrix(random, type, n, 1);
    const DeviceMatrix a(type, matrices), x(type, matrices), b(type, side),
        y(type, std::vector(matrices.size(), side));
    const Outcomes inverted =
        outcomes_of([&] { return invert_batch(context, a, x, {.positive_definite = true}); });
    const Outcomes solved = outcomes_of([&] {
      if (turn / 4 % 2 == 0) return solve_batch(context, a, b, y, {.positive_definite = true});
      return solve_batch(context, enqueue_factor(context, a, {.positive_definite = true}), b, y);
    });
    const auto inverses = x.read_batch(), solutions = y.read_batch();
    for (std::size_t item = 0; item < matrices.size(); ++item) {
      SCOPED_TRACE(testing::Message() << "n = " << n << ", matrix " << item);
      ASSERT_NE(inverted.causes[item], Cause::not_symmetric);
      if (item % 4 == 0) {
        ASSERT_NE(inverted.causes[item], Cause::none);
        ASSERT_NE(solved.causes[item], Cause::none);
        continue;
      }
      const HostMatrix exact = true_inverse(plain[item]);
      if (norm(plain[item]) * norm(exact) * epsilon(type) < 1e-4) {
        ASSERT_EQ(inverted.causes[item], Cause::none);
        ASSERT_EQ(solved.causes[item], Cause::none);
      }
      if (inverted.causes[item] == Cause::none) {
        ++accepted;
        ASSERT_GE(inverted.reports[item].error,
                  relative_error(inverses[item], scaled(exact, units[item], units[item])) / 10);
      }
      if (solved.causes[item] != Cause::none) continue;
      const HostMatrix solution = true_solution(plain[item], exact, scaled(side, units[item], {1}));
      ASSERT_GE(solved.reports[item].error,
                relative_error(solutions[item], scaled(solution, units[item], {1})) / 10);
    }
  }
  EXPECT_GT(accepted, 500);
}

// Every step rounds the diagonal the same way, so those errors add up.
TEST_P(Definite, ReportsRoundingsThatDoNotCancel) {
  const long double small = 1.09L * std::sqrt(epsilon(GetParam()) / 2);
  for (const long double factor : {0.7L, 1.0L, 1.4L}) {
    const HostMatrix a =
        rounded(HostMatrix(32, 32, small * factor) + 1.124L * identity(32), GetParam());
    const DeviceMatrix x(GetParam(), std::vector(16, a));
    const Report report = invert(shared_context(), x, x, {.positive_definite = true});
    EXPECT_GE(report.error, relative_error(x.read(), true_inverse(a)) / 10);
  }
}

TEST_P(Definite, TakesNothingFromTheCallBefore) {
  for (const std::size_t n : {5, 8, 11, 50, 63}) {
    const DeviceMatrix bad(GetParam(), std::vector(16, HostMatrix(n, n, nan)));
    const DeviceMatrix good(GetParam(), std::vector(16, identity(n)));
    EXPECT_THROW(invert(shared_context(), bad, bad, {.positive_definite = true}), SingularError);
    invert(shared_context(), good, good, {.positive_definite = true});
    EXPECT_EQ(good.read_batch().back(), identity(n));
  }
}

TEST_P(Definite, RefinementReportsWhatSymmetryCosts) {
  const HostMatrix a = rounded({{926.108582L, 0.00535190059L, 491.761932L},
                                {0.00535190292L, 3.09507193e-08L, 0.00283755409L},
                                {491.76062L, 0.00283755688L, 261.963531L}},
                               Type::float32);
  const long double kept = is_float() ? 1 : 0x1p-30L;  // of its asymmetry
  const HostMatrix symmetric = 0.5L * (a + transposed(a));
  const HostMatrix matrix = rounded(symmetric + kept * (a - symmetric), GetParam());
  const DeviceMatrix x(GetParam(), matrix);
  const Report report = invert(shared_context(), x, x, {.refine = true, .positive_definite = true});
  EXPECT_GE(report.error, relative_error(x.read(), true_inverse(matrix)) / 10);
}

TEST_P(Definite, RefinementKeepsTheSymmetry) {
  const HostMatrix a = hermitian(conditioned_matrix(random, GetParam(), 13, 1e4, true));
  const DeviceMatrix x(GetParam(), a);
  const Report report = invert(shared_context(), x, x, {.refine = true, .positive_definite = true});
  const HostMatrix inverse = x.read();
  EXPECT_TRUE(inverse == adjoint_of(inverse));
  EXPECT_LE(relative_error(inverse, true_inverse(a)), 2 * epsilon(GetParam()));
  EXPECT_LE(report.error, 4 * epsilon(GetParam()));
}

TEST_P(Definite, GivesDeterminants) {
  for (const auto [n, batch] : settings) {
    const HostMatrix matrix = in_corner({{4, 2, 0}, {2, 10, 3}, {0, 3, 6}}, n);
    const DeviceMatrix a(GetParam(), std::vector(batch, matrix)),
        signs(GetParam(), HostMatrix(batch, 1));
    const DeviceMatrix logs(real_type(GetParam()), HostMatrix(batch, 1));
    invert(shared_context(), a, a,
           {.positive_definite = true, .log_abs_det = logs, .det_sign = signs});
    EXPECT_LE(relative_error(logs.read(), HostMatrix(batch, 1, std::log(180.0L))),
              8 * epsilon(GetParam()));
    EXPECT_LE(relative_error(signs.read(), HostMatrix(batch, 1, 1)), 2 * epsilon(GetParam()));
  }
}

INSTANTIATE_TEST_SUITE_P(Types, Definite, testing::ValuesIn(tested_types(false)), type_label);

}  // namespace
}  // namespace cltile::test
