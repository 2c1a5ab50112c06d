// Reports and scores, from a made-up run.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/harness/operation.hpp"
#include "bench/harness/score.hpp"
#include "bench/reports/charts.hpp"
#include "bench/reports/data.hpp"
#include "bench/reports/page.hpp"
#include "bench/reports/tables.hpp"

namespace cltile::benchmark {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// cltile runs at `gflops`, and is `speedup` times as fast as CLBlast.
Result made_up_product(std::size_t n, double gflops, double speedup, Type type = Type::float32) {
  const Case job{&gemm_operation, kinds::square, type, {n, n, n}, "rrr"};
  const double seconds = job.flops() / gflops / 1e9;
  return {job, 1e6, 0, {{names::cltile, seconds, 3}, {names::clblast, seconds * speedup, 3}}};
}

Run made_up_run(std::string device = "Example") {
  return {.device = std::move(device),
          .limits = {200, 100, 50},
          .results = {made_up_product(100, 40, 2), made_up_product(1000, 160, 8)}};
}

Score score_on(const Run& run, std::string_view job, std::string_view unit) {
  for (const SpeedTarget& target : cpu_targets()) {
    if (target.job == job && target.unit == unit) return score_of(target, run);
  }
  throw std::logic_error("no such target");
}

TEST(Reports, AgreeOnTheFigures) {
  const auto run = made_up_run();
  EXPECT_THAT(as_text(run), ContainsRegex("1000x1000x1000 +rrr +12.5 ms +160 .* 8.00×"));
  EXPECT_THAT(as_csv(run), HasSubstr("1000x1000x1000,1,0,rrr,CLBlast,0.1,20,8,"));
  const auto peer = nlohmann::json::parse(as_json(run))["results"][1]["contenders"][1];
  EXPECT_DOUBLE_EQ(peer["gflops"], 20);
  EXPECT_DOUBLE_EQ(peer["cltile_speedup"], 8);
  EXPECT_THAT(chart_names(run), testing::ElementsAre("gemm/float", "roofline"));
  EXPECT_DOUBLE_EQ(chart_named("gemm/float", run).series.at(0).points.at(1).y, 160);
  const Point ridge = chart_named("roofline", run).series.back().points.at(1);
  EXPECT_DOUBLE_EQ(ridge.x, 4);
  EXPECT_DOUBLE_EQ(ridge.y, 200);
}

TEST(Reports, HoldEveryCaseAgainstTheBestFmaRate) {
  auto run = made_up_run();
  run.results[0].timings.push_back({names::fma_limit, run.results[0].job.flops() / 400e9});
  run.results[1].timings.push_back({names::fma_limit, run.results[1].job.flops() / 100e9});
  run.settle_fma_limits();
  EXPECT_THAT(run.limits.float_gflops, testing::Optional(testing::DoubleEq(400)));
  EXPECT_THAT(run.results[1].share_of_limit(), testing::Optional(testing::DoubleEq(0.4)));
}

TEST(Reports, KeepADriversTextAsText) {
  auto run = made_up_run("=1+1,\"<b>&\xff");
  run.facts = {{"Driver", "<b>"}};
  run.results[0].timings[1] = {.peer = names::clblast, .failure = "-<b>"};
  EXPECT_THAT(as_html(run), HasSubstr("=1+1,&quot;&lt;b&gt;&amp;"));
  EXPECT_THAT(as_html(run), Not(HasSubstr("<b>")));
  EXPECT_THAT(as_csv(run), HasSubstr("\n\"'=1+1,\"\"<b>&\xff\",gemm,"));
  EXPECT_THAT(as_csv(run), HasSubstr(",CLBlast,,,,\"'-<b>\"\n"));
  EXPECT_EQ(nlohmann::json::parse(as_json(run))["device"], "=1+1,\"<b>&\uFFFD");
}

TEST(Reports, DrawARunWithNoResults) {
  const benchmark::Run run{.device = "Example", .skipped = 4};
  EXPECT_THAT(as_html(run), HasSubstr("past the time limit"));
  EXPECT_THAT(as_svg(chart_named("gemm/float", run)), Not(ContainsRegex("nan|inf")));
}

TEST(Scores, NeedBothTheMeanAndTheWorstCase) {
  auto run = made_up_run();
  const auto score = [&] { return score_on(run, "gemm, all shapes", "× best CLBlast"); };
  EXPECT_DOUBLE_EQ(score().mean, 4);
  EXPECT_DOUBLE_EQ(score().worst, 2);
  EXPECT_EQ(score().worst_case, "gemm/float/square/100x100x100/rrr");
  EXPECT_TRUE(score().met);
  run.results = {made_up_product(100, 40, 0.9), made_up_product(1000, 160, 100)};
  EXPECT_FALSE(score().met);
  run.results = {made_up_product(100, 40, 2.9)};
  EXPECT_FALSE(score().met);
}

TEST(Scores, TakeTheFasterOfStockAndTuned) {
  auto run = made_up_run();
  run.results[1].timings.push_back({names::clblast_tuned, 0.025});
  EXPECT_DOUBLE_EQ(score_on(run, "gemm, all shapes", "× best CLBlast").mean, 2);
}

TEST(Scores, CompareACaseWithItsNeighbour) {
  auto run = made_up_run();
  run.results.push_back(made_up_product(1000, 120, 1, Type::complex64));
  const Score score = score_on(run, "complex gemm, sides ≥ 1000", "× real");
  EXPECT_DOUBLE_EQ(score.worst, 0.75);
  EXPECT_EQ(score.outcome(), "MISSED");
}

TEST(Scores, AreNeverMetWithoutCases) {
  auto run = made_up_run();
  EXPECT_EQ(score_on(run, "gemm, ≥ 10 Mflop", "× OpenBLAS").outcome(), "not run");
  EXPECT_EQ(score_on(run, "gemm scratch", " MiB").outcome(), "met");
  run.results[0].scratch_bytes = 65 << 20;
  EXPECT_EQ(score_on(run, "gemm scratch", " MiB").outcome(), "MISSED");
  run.results[0].timings[0] = {.peer = names::cltile, .failure = "wrong answer"};
  EXPECT_EQ(score_on(run, "gemm, all shapes", "× best CLBlast").outcome(), "MISSED");
}

}  // namespace
}  // namespace cltile::benchmark
