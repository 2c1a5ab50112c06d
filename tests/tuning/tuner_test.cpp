#include "tools/command/tuner.hpp"

#include "host/internals.hpp"
#include "tests/support/broken_kernels.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {
namespace {

runtime::TuningTrial trial_of_broken_kernel(const std::string& statement) {
  const Context context({.kernels = shared_context().kernels()});
  break_kernels(context, {"gemm/", statement});
  Internals(context).skip_self_tests();
  const command::Tuner tuner(context, Type::float32, 128);
  return tuner.try_blocking(candidate_blockings(Internals(context).target(), Type::float32).back());
}

TEST(Tuner, NeverTimesAWrongAnswer) {
  const runtime::TuningTrial trial = trial_of_broken_kernel("return;");
  EXPECT_EQ(trial.failure, "it gave a wrong answer");
  EXPECT_EQ(trial.speedup, 0);
}

TEST(Tuner, RecordsAKernelThatDoesNotBuild) {
  EXPECT_THAT(trial_of_broken_kernel("nonsense").failure, testing::HasSubstr("failed to build"));
}

TEST(Tuner, KeepsTheDefaultUnlessAnotherClearlyWins) {
  const plan::Blocking usual{.depth = 1}, other{.depth = 2}, failed{.depth = 3};
  std::vector<runtime::TuningTrial> trials{{usual, 1}, {other, 1.01}, {failed, 0, "wrong"}};
  EXPECT_EQ(command::best_blocking(trials, usual), usual);
  trials[1].speedup = 1.2;
  EXPECT_EQ(command::best_blocking(trials, usual), other);
}

}  // namespace
}  // namespace cltile::test
