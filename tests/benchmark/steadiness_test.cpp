// Retaken limits and warnings, from a scripted device.
#include "bench/harness/steadiness.hpp"

#include <gmock/gmock.h>

#include "bench/reports/tables.hpp"
#include "tests/benchmark/made_up.hpp"

namespace cltile::benchmark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The device answers with these limits in turn, and then keeps to the last. Gives the times asked.
std::size_t settle_on(Run& run, const std::vector<Limits>& answers) {
  std::size_t asked = 0;
  settle_run(run, 0.05, [&] { return answers[std::min(asked++, answers.size() - 1)]; });
  return asked;
}

TEST(Steadiness, SaysNothingOfASteadyRun) {
  auto run = made_up_run();
  EXPECT_EQ(settle_on(run, {{195, 102, 49}}), 1);
  EXPECT_THAT(run.warnings, ElementsAre());
  EXPECT_EQ(run.limits.float_gflops, 200);
  EXPECT_EQ(run.limits.double_gflops, 102);
}

TEST(Steadiness, RetakesAFloatLimitBelowTheDoubleOne) {
  benchmark::Run run{.device = "Example", .limits = {60, 100, 50}};
  EXPECT_EQ(settle_on(run, {{70, 90, 50}, {198, 99, 50}}), 2);
  EXPECT_EQ(run.limits.float_gflops, 198);
  EXPECT_THAT(run.warnings, ElementsAre());

  run.limits = {60, 100, 50};
  EXPECT_EQ(settle_on(run, {{70, 90, 50}}), 4);
  EXPECT_THAT(as_text(run), HasSubstr("cannot be right: the FMA limit for float is below"));
}

TEST(Steadiness, RetakesALimitThatAProductPassed) {
  auto run = made_up_run();
  run.limits = {120, {}, 50};
  settle_on(run, {run.limits});
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("1000x1000x1000/rrr ran faster than")));
}

TEST(Steadiness, WarnsOfARateThatStaysDown) {
  auto run = made_up_run();
  EXPECT_EQ(settle_on(run, {{90, 50, 50}, {190, 95, 50}}), 2);
  EXPECT_THAT(run.warnings, ElementsAre());
  settle_on(run, {{90, 50, 50}});
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("ended at 45 % of its best")));
}

TEST(Steadiness, HoldsEveryCaseAgainstTheBestRateAndMarksTheSlowed) {
  auto run = made_up_run();
  run.results[0].timings.push_back({names::fma_limit, run.results[0].job.flops() / 400e9});
  run.results[1].timings.push_back({names::fma_limit, run.results[1].job.flops() / 100e9});
  settle_on(run, {{390, 100, 50}});
  EXPECT_THAT(run.limits.float_gflops, testing::Optional(testing::DoubleEq(400)));
  EXPECT_THAT(run.results[1].share_of_limit(), testing::Optional(testing::DoubleEq(0.4)));
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("during 1 of 2 cases")));
  EXPECT_THAT(as_text(run), testing::AllOf(HasSubstr(" 50.0 µs"), HasSubstr("*12.5 ms")));
}

TEST(Steadiness, WarnsOfALoadThatSlowsEverythingAlike) {
  auto run = made_up_run();
  settle_run(run, 0.5, [&] { return run.limits; });
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("other programs took 50 %")));
}

TEST(Steadiness, WarnsOfWideSpreadsInLongCalls) {
  auto run = made_up_run();
  run.results[0].timings[0].spread = 0.6;
  settle_on(run, {run.limits});
  EXPECT_THAT(run.warnings, ElementsAre());
  EXPECT_THAT(as_text(run), testing::ContainsRegex("50.0 µs +60 %"));
  run.results[1].timings[0].spread = 0.3;
  settle_on(run, {run.limits});
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("noisy: in 1 of its 1 longer cases")));
}

}  // namespace
}  // namespace cltile::benchmark
