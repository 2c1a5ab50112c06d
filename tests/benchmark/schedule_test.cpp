// What a time limit leaves of a run, on a pretended clock.
#include "bench/harness/schedule.hpp"

#include <gmock/gmock.h>

#include "bench/harness/selection.hpp"

namespace cltile::benchmark {
namespace {

// A case costs a tenth of a second, and three calls at this rate.
std::vector<std::string> timed_within(const Selection& selection, double limit, double gflops) {
  const auto measure = [&](const Case& job) {
    const double seconds = job.flops() / gflops / 1e9;
    return Result{
        .job = job, .timings = {{names::cltile, seconds}}, .counted_seconds = 0.1 + 3 * seconds};
  };
  std::vector<std::string> timed;
  for (const Result& result : measure_within(select_cases(selection), limit, measure)) {
    timed.push_back(result.job.name());
  }
  return timed;
}

TEST(Schedule, AShortRunSpansSmallToLarge) {
  const auto timed = timed_within({}, 2, 100);
  EXPECT_LT(timed.size(), select_cases({}).size() / 3);
  EXPECT_THAT(timed, testing::IsSupersetOf(
                         {"gemm/float/square/32x32x32/rrr", "gemm/float/square/256x256x256/rrr",
                          "gemm/float/square/2048x2048x2048/rrr", "rank1/float/square/4096x4096/r",
                          "invert/float/square/10/r", "invert/float/square/1000/r"}));
}

TEST(Schedule, OneLargeCaseDoesNotUseUpASlowDevicesTime) {
  const auto timed = timed_within({}, 10, 1);
  EXPECT_THAT(timed, testing::Contains("invert/float/square/256/r"));
  EXPECT_THAT(timed, testing::Not(testing::Contains("gemm/float/square/2048x2048x2048/rrr")));
}

TEST(Schedule, APostponedCaseStillRunsIfTimeIsLeft) {
  EXPECT_EQ(timed_within({.operations = {"gemm"}, .shapes = {"4", "4096"}}, 1, 1).size(), 2);
}

TEST(Schedule, WithoutALimitEveryCaseComesOnceAndInOrder) {
  const std::vector<Case> cases = select_cases({});
  const auto timed = timed_within({}, 0, 1);
  ASSERT_EQ(timed.size(), cases.size());
  for (std::size_t at = 0; at < cases.size(); ++at) EXPECT_EQ(timed[at], cases[at].name());
}

}  // namespace
}  // namespace cltile::benchmark
