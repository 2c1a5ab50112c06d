// Seeded sweeps over structured and badly scaled matrices. Whatever succeeds has an honest report,
// whatever is exactly singular fails, and the unit of one row or column changes nothing.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "tests/support/oracle.hpp"
#include "tests/support/outcomes.hpp"
#include "tests/support/structured.hpp"

namespace cltile::test {
namespace {

using Scales = std::vector<long double>;

Scales reciprocals(Scales scales) {
  for (long double& scale : scales) scale = 1 / scale;
  return scales;
}

// Powers of two keep the true inverse known, however badly they scale the matrix.
struct Sample {
  const Structured* model;
  Scales rows, cols;
  bool must_succeed;
  HostMatrix a, b;
};

class Sweep : public testing::TestWithParam<Type> {
 protected:
  void run(std::size_t count, std::initializer_list<std::size_t> sizes) {
    constexpr std::size_t variants = 8;
    for (std::size_t turn = 0; matrices_ < count && !HasFailure(); ++turn) {
      const std::size_t n = sizes.begin()[turn % sizes.size()];
      // A CPU has a kernel of its own for deep batches, so some are shallow.
      const std::size_t batch =
          turn % 7 == 6 ? 3 : std::clamp<std::size_t>(8000 / (n * n), 8, count / sizes.size());
      std::vector<Structured> models;
      while (models.size() * variants < batch)
        models.push_back(structured_matrix(random_, GetParam(), n));
      std::vector<Sample> samples;
      while (samples.size() < batch)
        samples.push_back(rescaled(models[samples.size() % models.size()]));
      check(samples);
    }
    std::ranges::sort(ratios_);
    fmt::print(
        "{} matrices, {} of them singular; {} results, and {} refused for regular ones; "
        "reported / true error: least {:.2g}, median {:.2g}\n",
        matrices_, singular_, ratios_.size(), refused_, ratios_.at(0),
        ratios_.at(ratios_.size() / 2));
    EXPECT_GT(singular_, matrices_ / 20);
    EXPECT_LT(ratios_[ratios_.size() / 2], 100);
  }

 private:
  static bool is_float() { return real_type(GetParam()) == Type::float32; }
  long double power_up_to(int reach) {
    return std::ldexp(1.0L, std::uniform_int_distribution(-reach, reach)(random_));
  }

  Sample rescaled(const Structured& model) {
    const std::size_t n = model.matrix.rows();
    Scales rows(n, 1), cols(n, 1);
    const auto way = random_() % 8;
    if (way == 1 || way == 2)
      (way == 1 ? rows : cols)[random_() % n] = is_float() ? 0x1p27L : 0x1p53L;
    for (std::size_t i = 0; i < n && way >= 3 && way <= 5; ++i) {
      if (way != 3) rows[i] = power_up_to(25);
      if (way != 4) cols[i] = power_up_to(25);
    }
    const long double edge = (is_float() ? 0x1p120L : 0x1p1015L) * power_up_to(8);
    if (way >= 6) rows.assign(n, way == 6 ? edge : 1 / edge);
    const HostMatrix a = scaled(model.matrix, rows, cols);
    if (rounded(a, GetParam()) != a) return rescaled(model);

    const auto side = random_() % 4;
    HostMatrix b = random_matrix(random_, GetParam(), n, 1);
    if (side == 1) b = a * HostMatrix(n, 1, 0.125L / static_cast<long double>(n));
    if (side == 2) b = scaled(b, rows, {0.25L});
    for (std::size_t i = 0, col = random_() % n; i < n && side == 3; ++i)
      b(i, 0) = a(i, col) / 3.0L;
    const bool is_easy = model.inverse && norm(model.matrix) * norm(*model.inverse) < 1000;
    return {&model, rows, cols, is_easy && way <= 2, a, rounded(b, GetParam())};
  }

  template <class Truth>
  void judge(const char* operation, const std::vector<Sample>& samples, const Outcomes& outcomes,
             const DeviceMatrix& x, const Truth& truth) {
    const std::vector<HostMatrix> results = x.read_batch();
    for (std::size_t item = 0; item < samples.size(); ++item) {
      const Sample& sample = samples[item];
      const Report& report = outcomes.reports.at(item);
      const auto story = [&] {
        return testing::Message() << operation << " of " << sample.model->kind << " in a batch of "
                                  << samples.size() << ", cause "
                                  << static_cast<int>(outcomes.causes[item]) << ", rcond "
                                  << report.rcond << "\n"
                                  << sample.a << "b\n"
                                  << sample.b << "x\n"
                                  << results[item];
      };
      if (report.info != 0) {
        refused_ += sample.model->inverse ? 1 : 0;
        ASSERT_FALSE(sample.must_succeed) << story();
        ASSERT_TRUE(std::isnan(norm(results[item]))) << story();
        continue;
      }
      ASSERT_TRUE(sample.model->inverse) << story();
      const HostMatrix exact = truth(sample);
      const double error = results[item] == exact ? 0 : relative_error(results[item], exact);
      ASSERT_LT(report.error, 0.25) << story();
      ASSERT_GE(report.error, error / 10) << story();
      ratios_.push_back(
          static_cast<float>(report.error / std::max(error, epsilon(GetParam()) / 4)));
    }
  }

  void check(const std::vector<Sample>& samples) {
    std::vector<HostMatrix> matrices, sides;
    for (const Sample& sample : samples) {
      matrices.push_back(sample.a);
      sides.push_back(sample.b);
      singular_ += sample.model->inverse ? 0 : 1;
    }
    matrices_ += samples.size();
    const Context& context = shared_context();
    const DeviceMatrix a(GetParam(), matrices, random_placement(random_, true));
    const DeviceMatrix inverse(GetParam(), matrices, random_placement(random_, false));
    judge("invert", samples, outcomes_of([&] { return invert_batch(context, a, inverse); }),
          inverse, [](const Sample& sample) {
            return scaled(sample.model->inverse.value(), reciprocals(sample.cols),
                          reciprocals(sample.rows));
          });

    const auto solution = [](const Sample& sample) {
      const HostMatrix b = scaled(sample.b, reciprocals(sample.rows), {1});
      return scaled(true_solution(sample.model->matrix, sample.model->inverse.value(), b),
                    reciprocals(sample.cols), {1});
    };
    const DeviceMatrix b(GetParam(), sides), x(GetParam(), sides);
    judge("solve", samples, outcomes_of([&] { return solve_batch(context, a, b, x); }), x,
          solution);
    // Without waiting, `factor` makes no second attempt where pivots grow.
    const Outcomes factored =
        outcomes_of([&] { return solve_batch(context, enqueue_factor(context, a), b, x); });
    std::vector<Sample> lenient = samples;
    for (std::size_t item = 0; item < samples.size(); ++item) {
      lenient[item].must_succeed &= factored.causes[item] != Cause::growing_pivots;
    }
    judge("factor", lenient, factored, x, solution);
  }

  Random random_{std::uint64_t{21} + static_cast<std::uint64_t>(GetParam())};
  std::size_t matrices_ = 0, singular_ = 0, refused_ = 0;
  std::vector<float> ratios_;
};

TEST_P(Sweep, EdgeOfTwoSmallSizes) { run(1500, {3, 4, 13}); }

// CLTILE_TEST_SWEEP sets the count for each type.
TEST_P(Sweep, SmallMatrices) {
  const char* count = std::getenv("CLTILE_TEST_SWEEP");
  run(count != nullptr         ? std::stoul(count)
      : is_complex(GetParam()) ? 10'000
                               : 45'000,
      {2, 3, 3, 4, 4, 5, 6, 8, 11, 17});
}

TEST_P(Sweep, LargerMatrices) { run(64, {33, 50, 67}); }

INSTANTIATE_TEST_SUITE_P(Types, Sweep, testing::ValuesIn(tested_types(false)), type_label);

}  // namespace
}  // namespace cltile::test
