// InvertOptions::refine, against inverses known to more digits than double has.
#include <cmath>

#include "host/ops/catalogue.hpp"
#include "host/ops/refine/plan.hpp"
#include "tests/precision/inverting.hpp"
#include "tests/support/structured.hpp"

namespace cltile::test {
namespace {

class Refinement : public testing::TestWithParam<Arithmetic> {
 protected:
  static Type type() { return GetParam().type; }
  static const Context& context() { return GetParam().context(); }
  // Emulation's residual has only half as many digits again, so it gives out sooner.
  static double hard_condition() {
    if (real_type(type()) == Type::float32) return 1e6;
    return context().emulates_double() ? 1e7 : 1e14;
  }
};

TEST_P(Refinement, EdgeRecoversEveryDigitInAnyPlacement) {
  Random random(11);
  for (const std::size_t n : {1, 2, 7, 16, 37, 49, 50}) {
    std::vector<HostMatrix> batch;
    for (const double condition : {1.0, 1e3, hard_condition()}) {
      batch.push_back(conditioned_matrix(random, type(), n, condition));
    }
    const bool in_place = n % 2 == 0;
    const DeviceMatrix a(type(), batch, random_placement(random, !in_place), context());
    const DeviceMatrix apart(type(), batch, random_placement(random, false), context());
    const DeviceMatrix& x = in_place ? a : apart;
    const auto reports = invert_batch(context(), a, x, {.refine = true});
    const auto inverses = x.read_batch();
    for (std::size_t item = 0; item < batch.size(); ++item) {
      SCOPED_TRACE(describe(a) + ", matrix " + std::to_string(item));
      const double error = relative_error(inverses[item], true_inverse(batch[item]));
      EXPECT_LE(error, 2 * GetParam().roundoff());
      EXPECT_LE(reports[item].error, 4 * GetParam().roundoff());
      EXPECT_GE(reports[item].error, error / 2);
    }
  }
}

TEST_P(Refinement, IsNeverWorseAndSaysHowGoodItIs) {
  Random random(12);
  for (double condition = 1; condition * GetParam().roundoff() < 100; condition *= 3) {
    for (const std::size_t n : {3, 12, 30}) {
      const HostMatrix a = conditioned_matrix(random, type(), n, condition);
      const Outcome plain = inverted(context(), type(), a);
      const Outcome refined = inverted(context(), type(), a, true);
      SCOPED_TRACE(testing::Message() << "n " << n << ", condition " << condition);
      ASSERT_EQ(refined.report.info, plain.report.info);
      if (plain.report.info != 0) continue;
      const HostMatrix exact = true_inverse(a);
      const double error = relative_error(refined.inverse, exact);
      EXPECT_LE(error, relative_error(plain.inverse, exact));
      EXPECT_GE(refined.report.error, error / 10);
    }
  }
}

TEST_P(Refinement, IsNotStoppedByTheUnitsOfColumns) {
  const long double unit = real_type(type()) == Type::float32 ? 0x1p60L : 0x1p500L;
  const std::vector<long double> units{unit, 1 / unit, unit, 1 / unit, 1}, ones(5, 1);
  const HostMatrix model = rounded(hilbert(5), type());
  const Outcome refined = inverted(context(), type(), scaled(model, ones, units), true);
  EXPECT_LE(relative_error(scaled(refined.inverse, units, ones), true_inverse(model)),
            4 * GetParam().roundoff());
  EXPECT_LE(refined.report.error, 4 * GetParam().roundoff());
}

TEST_P(Refinement, LeavesSingularMatricesAloneAndNeverWaits) {
  Random random(13);
  const HostMatrix singular{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  const HostMatrix regular = conditioned_matrix(random, type(), 3, hard_condition());
  const DeviceMatrix in_place(type(), {singular, regular}, {}, context());
  EXPECT_THROW(invert(context(), in_place, in_place, {.refine = true}), SingularError);
  EXPECT_EQ(in_place.read_batch()[0], singular);

  const DeviceMatrix a(type(), {singular, regular}, {}, context());
  const Matrix<float> reports(context(), 2, 3);
  cl_event gate = clCreateUserEvent(context().opencl_context(), nullptr);
  enqueue_invert(context(), a, a, {.refine = true, .device_reports = reports.buffer()}, {gate});
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);
  const auto inverses = a.read_batch();
  EXPECT_TRUE(std::isnan(norm(inverses[0])));
  EXPECT_EQ(inverses[1], in_place.read_batch()[1]);
  EXPECT_LE(relative_error(inverses[1], true_inverse(regular)), 2 * GetParam().roundoff());
  EXPECT_LE(reports.download().at(5), 4 * GetParam().roundoff());
}

INSTANTIATE_TEST_SUITE_P(Arithmetics, Refinement, testing::ValuesIn(tested_arithmetics()),
                         arithmetic_label);

TEST(RefinedFloat, OfALargeOrderIsNotStoppedByUnitsOrByASingularNeighbour) {
  Random random(14);
  constexpr std::size_t n = 53;
  std::vector<long double> rows(n), cols(n);
  for (std::size_t i = 0; i < n; ++i) {
    rows[i] = std::ldexp(1.0L, static_cast<int>(i % 3) * 20 - 20);
    cols[i] = std::ldexp(1.0L, static_cast<int>(i % 5) * 20 - 40);
  }
  const HostMatrix model = conditioned_matrix(random, Type::float32, n, 1e4);
  const DeviceMatrix a(Type::float32, {HostMatrix(n, n, 1), scaled(model, rows, cols)});
  EXPECT_THROW(invert(shared_context(), a, a, {.refine = true}), SingularError);
  EXPECT_LE(relative_error(scaled(a.read_batch().back(), cols, rows), true_inverse(model)), 2e-7);
}

TEST(RefinePlan, ChoosesOnlyKernelsThatABundleHolds) {
  for (const unsigned cores : {1, 6, 256}) {
    DeviceFacts facts = shared_context().facts();
    facts.compute_units = cores;
    const plan::Target target = plan::make_target(facts);
    for (const Type type : {Type::float32, Type::complex64}) {
      const std::array<std::string_view, 1> refine{"refine"};
      const auto held = ops::kernels_for(target, refine, {&type, 1});
      for (const plan::Count n : {1, 47, 48, 49, 128, 1100, 9000}) {
        for (const plan::Count batch : {1, 40}) {
          const plan::RefinePlan plan = plan::plan_refine(target, type, n, batch);
          for (const plan::Launch* launch : plan.launches()) {
            EXPECT_TRUE(launch->groups == 0 || std::ranges::count(held, launch->kernel) > 0) << n;
          }
        }
      }
    }
  }
}

TEST(RefinedBatch, GivesEachMatrixItsOwnReportAcrossPasses) {
  const auto count = static_cast<std::size_t>(plan::refined_at_once(Type::float32, 2)) + 2;
  std::vector batch(count, HostMatrix{{3, 1}, {2, 7}});
  batch.back() = HostMatrix{{1, 0.7F}, {0.7F, 0.4901F}};
  batch[count - 2] = HostMatrix(2, 2, 1);
  const DeviceMatrix a(Type::float32, batch);
  try {
    invert(shared_context(), a, a, {.refine = true});
    FAIL() << "one matrix is singular";
  } catch (const SingularError& error) {
    EXPECT_EQ(error.reports().front().info, 0);
    EXPECT_EQ(error.reports().at(count - 2).info, 2);
    EXPECT_LE(error.reports().back().error, 2e-7);
  }
  EXPECT_LE(relative_error(a.read_batch().back(), true_inverse(batch.back())), 2e-7);
}

}  // namespace
}  // namespace cltile::test
