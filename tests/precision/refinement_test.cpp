// InvertOptions::refine, against inverses known to more digits than double has.
#include <cmath>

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
  for (const std::size_t n : {1, 2, 7, 16, 37}) {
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
