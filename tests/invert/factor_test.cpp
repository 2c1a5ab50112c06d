// Factors, determinants, and the calls that never wait.
#include <cltile/cltile.h>

#include <cmath>

#include "tests/support/oracle.hpp"
#include "tests/support/outcomes.hpp"
#include "tests/support/structured.hpp"

namespace cltile::test {
namespace {

// P·L·U, whose determinant is known from how it was made.
struct KnownDeterminant {
  KnownDeterminant(Random& random, Type type, std::size_t n, long double unit) : matrix(n, n) {
    HostMatrix lower = identity(n);
    HostMatrix upper(n, n);
    for (std::size_t i = 0; i < n; ++i) {
      upper(i, i) =
          std::array<Number, 4>{{{2}, {-3}, {5, is_complex(type) ? 4.0L : 0}, {-1}}}[random() % 4];
      log_abs += std::log(std::abs(upper(i, i)) * unit);
      sign *= upper(i, i) / std::abs(upper(i, i));
      if (i > 0) lower(i, random() % i) = upper(random() % i, i) = 0.5;
    }
    matrix = Number(unit) * lower * upper;
    for (std::size_t i = 1; i < n; ++i) {
      const std::size_t other = random() % (i + 1);
      for (std::size_t j = 0; j < n; ++j) std::swap(matrix(i, j), matrix(other, j));
      if (other != i) sign = -sign;
    }
  }

  HostMatrix matrix;
  long double log_abs = 0;
  Number sign = 1;
};

class Factor : public testing::TestWithParam<Type> {
 protected:
  static void expect_solved(const HostMatrix& a, const HostMatrix& b, const HostMatrix& x,
                            const Report& report) {
    EXPECT_LE(norm(b - a * x),
              (4 + static_cast<double>(a.rows()) / 16) * epsilon(GetParam()) * norm(a) * norm(x));
    EXPECT_GE(report.error, relative_error(x, true_solution(a, inverse_of(a), b)) / 10);
  }

  std::vector<HostMatrix> random_batch(std::size_t rows, std::size_t cols, std::size_t batch) {
    std::vector<HostMatrix> matrices;
    while (matrices.size() < batch)
      matrices.push_back(random_matrix(random, GetParam(), rows, cols));
    return matrices;
  }

  Random random{31};
};

TEST_P(Factor, EdgeFactorsServeLaterSolves) {
  for (const auto& [n, batch] : {std::array<std::size_t, 2>{1, 1}, {5, 9}, {37, 2}, {70, 1}}) {
    const std::vector<HostMatrix> matrices = random_batch(n, n, batch);
    const DeviceMatrix a(GetParam(), matrices, random_placement(random, false));
    const Factors factors = factor(shared_context(), a);
    fill(shared_context(), 0, a);
    ASSERT_EQ(factors.reports().size(), batch);
    EXPECT_THAT(factors.reports()[0].rcond * norm(matrices[0]) * norm(inverse_of(matrices[0])),
                testing::AllOf(testing::Gt(0.9), testing::Lt(3)));
    // One matrix's factors serve a batch.
    for (const auto& [sides, count] :
         {std::array<std::size_t, 2>{1, batch}, {19, batch == 1 ? 3 : batch}}) {
      const std::vector<HostMatrix> b = random_batch(n, sides, count);
      const DeviceMatrix x(GetParam(), b, random_placement(random, false));
      const auto reports =
          solve_batch(shared_context(), factors,
                      DeviceMatrix(GetParam(), b, random_placement(random, true)), x);
      const std::vector<HostMatrix> solutions = x.read_batch();
      for (std::size_t item = 0; item < count; ++item)
        expect_solved(matrices[item % batch], b[item], solutions[item], reports[item]);
    }
  }
}

TEST_P(Factor, LargeMatricesInStages) {
  const std::size_t n = 421;
  const HostMatrix a = random_matrix(random, GetParam(), n, n);
  const std::vector<HostMatrix> b = random_batch(n, 17, 2);
  const DeviceMatrix x(GetParam(), b);
  solve(shared_context(), DeviceMatrix(GetParam(), a, {.layout = row_major}),
        DeviceMatrix(GetParam(), b), x);
  const HostMatrix last = x.read_batch()[1];
  EXPECT_LE(norm(b[1] - a * last), 30 * epsilon(GetParam()) * norm(a) * norm(last));
}

TEST_P(Factor, EdgeDeterminantsNeverOverflow) {
  const Type type = GetParam();
  for (const auto& [n, batch] : {std::array<std::size_t, 2>{1, 1}, {3, 11}, {13, 2}, {290, 1}}) {
    std::vector<KnownDeterminant> known;
    std::vector<HostMatrix> matrices;
    while (known.size() < batch)
      matrices.push_back(
          known.emplace_back(random, type, n, known.size() % 2 == 0 ? 0x1p90L : 0x1p-90L).matrix);
    const DeviceMatrix a(type, matrices), inverse(type, matrices);
    const std::vector sides(batch, HostMatrix(n, 1, 1));
    const DeviceMatrix b(type, sides), x(type, sides);
    for (int call = 0; call < 3; ++call) {
      const DeviceMatrix logs(real_type(type), HostMatrix(batch, 1),
                              {.layout = row_major, .padding = 2});
      const DeviceMatrix signs(type, std::vector(batch, HostMatrix(1, 1)), {.batch_gap = 1});
      if (call == 0) invert(shared_context(), a, inverse, {.log_abs_det = logs, .det_sign = signs});
      if (call == 1) solve(shared_context(), a, b, x, {.log_abs_det = logs, .det_sign = signs});
      if (call == 2) factor(shared_context(), a, {.log_abs_det = logs, .det_sign = signs});
      for (std::size_t item = 0; item < batch; ++item) {
        const double slack = 8 * static_cast<double>(n) * epsilon(type);
        EXPECT_LE(std::abs(logs.read()(item, 0) - known[item].log_abs),
                  slack + 4 * epsilon(type) * std::abs(known[item].log_abs))
            << n << " in call " << call;
        EXPECT_LE(std::abs(signs.read_batch()[item](0, 0) - known[item].sign),
                  is_complex(type) ? slack : 0)
            << n << " in call " << call;
      }
    }
  }
}

// Each size gives the reversal of the columns another sign.
TEST_P(Factor, ASecondAttemptKeepsTheDeterminantAndItsNeighbours) {
  for (const std::size_t n : {28, 30, 66}) {
    std::vector matrices(10, wilkinson(n));
    matrices[2] = matrices[3] = identity(n);
    const std::vector<HostMatrix> b = random_batch(n, 1, matrices.size());
    const DeviceMatrix a(GetParam(), matrices), x(GetParam(), b);
    const DeviceMatrix logs(real_type(GetParam()), HostMatrix(10, 1)),
        signs(GetParam(), HostMatrix(10, 1));
    const Factors factors = factor(shared_context(), a, {.log_abs_det = logs, .det_sign = signs});
    const auto reports = solve_batch(shared_context(), factors, DeviceMatrix(GetParam(), b), x);
    for (const std::size_t item : {1, 2, 9})
      expect_solved(matrices[item], b[item], x.read_batch()[item], reports[item]);
    EXPECT_EQ(signs.read(), HostMatrix(10, 1, 1));
    EXPECT_NEAR(static_cast<double>(logs.read()(9, 0).real()),
                static_cast<double>(n - 1) * std::log(2), 1e-4);

    invert(shared_context(), a, a, {.refine = n == 30, .det_sign = signs});
    EXPECT_EQ(signs.read(), HostMatrix(10, 1, 1));
    EXPECT_EQ(a.read_batch()[3], identity(n));
    EXPECT_LE(relative_error(a.read_batch()[4], inverse_of(wilkinson(n))),
              100 * epsilon(GetParam()));
  }
}

TEST_P(Factor, EdgeEnqueuedCallsNeverWait) {
  const Context& context = shared_context();
  const DeviceMatrix a(GetParam(), std::vector<HostMatrix>{{{0, 2}, {4, 0}}, {{1, 2}, {2, 4}}});
  const DeviceMatrix b(GetParam(), transposed({{6, 20}}));
  const DeviceMatrix direct(GetParam(), std::vector(2, HostMatrix(2, 1))),
      later(GetParam(), std::vector(2, HostMatrix(2, 1)));
  const DeviceMatrix logs(real_type(GetParam()), HostMatrix(2, 1));
  const Matrix<float> fields(context, 2, 3);
  cl_event gate = clCreateUserEvent(context.opencl_context(), nullptr);
  enqueue_solve(context, a, b, direct, {.device_reports = fields.buffer(), .log_abs_det = logs},
                {gate});
  enqueue_solve(context, enqueue_factor(context, a), b, later);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);

  for (const DeviceMatrix& x : {direct, later}) {
    EXPECT_EQ(x.read_batch()[0], transposed({{5, 3}}));
    EXPECT_TRUE(std::isnan(norm(x.read_batch()[1])));
  }
  std::array<DeviceReport, 2> reports{};
  download_bytes(context, fields, std::as_writable_bytes(std::span(reports)));
  EXPECT_EQ((std::array{reports[0].info, reports[1].info}), (std::array{0, 2}));
  EXPECT_TRUE(std::isnan(logs.read()(1, 0).real()));
  EXPECT_THROW(factor(context, a), SingularError);
}

INSTANTIATE_TEST_SUITE_P(Types, Factor, testing::ValuesIn(tested_types(false)), type_label);

TEST(FactorFloat, RefusesWhatDoesNotFit) {
  const Context& context = shared_context();
  const Matrix<float> a(context, 3, 3, row_major, 2), b(context, 3, 1),
      x(context, 3, 1, row_major, 2);
  set_identity(context, a);
  const auto refusal = [](const char* text) {
    return testing::ThrowsMessage<InvalidArgument>(testing::HasSubstr(text));
  };
  EXPECT_THAT([&] { factor(context, b); }, refusal("must be square"));
  EXPECT_THAT([&] { factor(context, a, {.log_abs_det = b}); },
              refusal("an element for each of 2 matrices"));
  EXPECT_THAT([&] { factor(context, a, {.det_sign = Vector<double>(context, 2)}); },
              refusal("det_sign must be float"));
  EXPECT_THAT([&] { solve(context, a, b, x, {.det_sign = x.block(0, 0, 1, 1)}); },
              refusal("overlaps"));
  EXPECT_THAT([&] { solve(Context(context.queue()), factor(context, a), b, x); },
              refusal("another context"));
  EXPECT_THAT([&] { solve(context, factor(context, a), x, b); }, refusal("batch"));
}

TEST(FactorFloat, NoRowsHaveADeterminantOfOne) {
  const Matrix<float> a(shared_context(), 0, 0, row_major, 2);
  const Vector<float> logs(shared_context(), 2), signs(shared_context(), 2);
  const Factors factors = factor(shared_context(), a, {.log_abs_det = logs, .det_sign = signs});
  EXPECT_EQ(solve(shared_context(), factors, a, a, {}).rcond, 1);
  EXPECT_THAT(logs.download(), testing::Each(0));
  EXPECT_THAT(signs.download(), testing::Each(1));
}

TEST(FactorFloat, ThroughC) {
  cltile_context* context = nullptr;
  ASSERT_EQ(cltile_context_create(shared_context().queue(), nullptr, &context), CLTILE_OK);
  const DeviceMatrix a(Type::float32, HostMatrix{{0, 2}, {4, 0}}),
      b(Type::float32, transposed({{6, 20}}));
  const DeviceMatrix x(Type::float32, HostMatrix(2, 1)), y(Type::float32, HostMatrix(2, 1));
  const std::array views{a.c_matrix(), b.c_matrix(), x.c_matrix(), y.c_matrix()};
  const Vector<float> sign(shared_context(), 1);
  const cltile_vector sign_view = cltile_vector_view(sign.buffer(), CLTILE_FLOAT, 1);
  cltile_solve_options options{};
  options.size = sizeof options;
  options.det_sign = &sign_view;
  cltile_factors* factors = nullptr;
  cltile_report report{};
  ASSERT_EQ(cltile_factor(context, &views[0], &options, &factors, &report, nullptr), CLTILE_OK);
  EXPECT_DOUBLE_EQ(report.rcond, 0.5);
  EXPECT_EQ(
      cltile_solve_factored(context, factors, &views[1], &views[2], nullptr, nullptr, nullptr),
      CLTILE_OK);
  cltile_factors_destroy(factors);
  EXPECT_EQ(cltile_enqueue_solve(context, &views[0], &views[1], &views[3], nullptr, nullptr),
            CLTILE_OK);

  // A program from before the options grew states no size, and has other things after its struct.
  cltile_invert_options old{};
  old.log_abs_det = &sign_view;
  EXPECT_EQ(cltile_invert(context, &views[0], &views[0], &old, &report, nullptr), CLTILE_OK);
  cltile_context_destroy(context);
  EXPECT_THAT(sign.download(), testing::ElementsAre(-1));
  EXPECT_EQ(x.read(), transposed({{5, 3}}));
  EXPECT_EQ(y.read(), x.read());
}

}  // namespace
}  // namespace cltile::test
