// Answer checks, and the order in which contenders run. Nothing here depends on a speed.
#include <gmock/gmock.h>

#include <cltile/operations.hpp>
#include <thread>

#include "bench/harness/selection.hpp"
#include "bench/harness/timing.hpp"
#include "bench/peers/clblast.hpp"
#include "bench/peers/cltile.hpp"
#include "bench/peers/limits.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::benchmark {
namespace {

using test::shared_context;

constexpr Effort single_calls{.rounds = 2, .turn_seconds = 0, .patience_seconds = 1e9};

Case small_product() { return select_cases({.shapes = {"5x7x3"}}).front(); }

Peer writing_peer(std::string& story, char letter, double error = 0) {
  const auto write = [&story](char what) { return [&story, what] { story += what; }; };
  return {{letter}, [=](const Problem&) {
            const auto check = [=] {
              write('?')();
              return error;
            };
            return Contender{write(letter), check, write('.'), write('('), write(')')};
          }};
}

TEST(Contest, ChecksEveryoneFirstAndThenAlternates) {
  std::string story;
  const std::array peers{writing_peer(story, 'a'), writing_peer(story, 'b')};
  const Result result = measure(shared_context(), small_product(), peers, single_calls);
  EXPECT_EQ(story, "(?)(?)(.a)(.b)(.a)(.b)");
  EXPECT_EQ(result.timings.at(1).calls, 2);
  EXPECT_THAT(result.timings.at(1).spread, testing::Optional(testing::Ge(0)));
}

// Whatever the machine's load, a sleep in the first call is part of the whole and not of the count.
TEST(Contest, DoesNotCountTheFirstCallWhichCompiles) {
  const Peer compiling{"a", [](const Problem&) {
                         return Contender{
                             [] {},
                             [] {
                               std::this_thread::sleep_for(std::chrono::milliseconds(50));
                               return 0.0;
                             }};
                       }};
  Result result;
  const double whole = seconds_of([&] {
    result = measure(shared_context(), small_product(), std::array{compiling}, single_calls);
  });
  EXPECT_GT(result.counted_seconds, 0);
  EXPECT_LE(result.counted_seconds, whole - 0.05);
}

TEST(Contest, GivesNoTimeForAWrongAnswerOrAnError) {
  std::string story;
  const auto refuse = [](const Problem&) -> Contender { throw std::runtime_error("no room"); };
  const std::array peers{writing_peer(story, 'a', 0.5), writing_peer(story, 'b', NAN),
                         Peer{"c", refuse}, writing_peer(story, 'd')};
  const Result result = measure(shared_context(), small_product(), peers, single_calls);
  EXPECT_EQ(story, "(?)(?)(?)(.d)(.d)");
  EXPECT_THAT(result.timings.at(0).failure, testing::HasSubstr("wrong answer"));
  EXPECT_EQ(result.timings.at(2).failure, "no room");
  EXPECT_FALSE(result.seconds({"a", "b", "c"}));
  EXPECT_TRUE(result.seconds({"a", "d"}));
}

TEST(Contest, RefusesAShapeThatFitsNoBuffer) {
  const Case job = select_cases({.operations = {"gemm"}, .shapes = {"2000000000"}}).front();
  const Result result = measure(shared_context(), job, std::array{cltile_peer()}, single_calls);
  EXPECT_TRUE(result.cltile_failed());
  EXPECT_THAT(result.timings.at(0).failure, testing::HasSubstr("largest buffer"));
}

void expect_sharp_check(const Case& job) {
  SCOPED_TRACE(job.name());
  const auto problem = job.operation->make_problem(shared_context(), job);
  const Operand& output = problem->output;
  output.upload();
  EXPECT_GT(problem->error_of(output.download()), tolerance(job.type)) << "with nothing done";
  EXPECT_LE(cltile_peer().enter(*problem)->check(), tolerance(job.type));
  const View last = output.view().item(job.batch - 1);
  const View corner = last.block(last.rows() - 1, last.cols() - 1, 1, 1);
  for (const double wrong : {3.21, double{NAN}}) {
    fill(shared_context(), wrong, corner);
    EXPECT_GT(problem->error_of(output.download()), tolerance(job.type)) << "with " << wrong;
  }
}

TEST(AnswerCheck, PassesCltileAndCatchesOneWrongEntry) {
  for (const Case& job : select_cases({.types = {"float", "complex-double"},
                         .shapes = {"13x9x21", "13x9", "11"},
                         .batch = 3,
                         .layouts = {"rcr", "ccc", "r", "c"}})) {
    expect_sharp_check(job);
  }
}

TEST(AnswerCheck, HoldsForSharedAndStridedOperands) {
  expect_sharp_check({&gemm_operation, kinds::covariance, Type::float32, {3, 3, 100000}, "crr"});
  expect_sharp_check({&gemm_operation, kinds::padded, Type::float32, {5, 6, 7}, "rcc", 1, 16});
  expect_sharp_check({&rank1_operation, kinds::strided, Type::float32, {9, 6}, "c", 1, 3});
}

TEST(Peers, AllAnswerATinyUpdateAndProductRightly) {
  std::vector peers{cltile_peer(), cltile_c_peer(shared_context()), empty_kernel_peer(),
                    fma_limit_peer(), bandwidth_limit_peer()};
  for (const Case& job : select_cases({.kinds = {"tiny"}})) {
    const bool with_clblast = job.operation == &rank1_operation;  // its gemm is slow to build
    if (with_clblast) std::ranges::copy(clblast_peers(false), std::back_inserter(peers));
    const Result result = measure(shared_context(), job, peers, single_calls);
    EXPECT_EQ(result.timings.size(), peers.size() - 1) << "one limit for " << job.name();
    for (const Timing& timing : result.timings) EXPECT_EQ(timing.failure, "") << timing.peer;
  }
}

}  // namespace
}  // namespace cltile::benchmark
