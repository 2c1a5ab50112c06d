// Reports and scores, from a made-up run.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/harness/facts.hpp"
#include "bench/harness/score.hpp"
#include "bench/reports/anonymous.hpp"
#include "bench/reports/charts.hpp"
#include "bench/reports/data.hpp"
#include "bench/reports/page.hpp"
#include "bench/reports/tables.hpp"
#include "tests/benchmark/made_up.hpp"

namespace cltile::benchmark {
namespace {

using testing::AnyOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Score score_on(const Run& run, std::string_view job, std::string_view unit) {
  for (const SpeedTarget& target : cpu_targets()) {
    if (target.job == job && target.unit == unit) return score_of(target, run);
  }
  throw std::logic_error("no such target");
}

TEST(Reports, AgreeOnTheFigures) {
  const auto run = made_up_run();
  EXPECT_THAT(as_text(run), ContainsRegex("1000x1000x1000 +rrr +12.5 ms +- +160 .* 8.00×"));
  EXPECT_THAT(as_csv(run), HasSubstr("1000x1000x1000,1,0,rrr,CLBlast,0.1,20,8,"));
  const auto peer = nlohmann::json::parse(as_json(run))["results"][1]["contenders"][1];
  EXPECT_DOUBLE_EQ(peer["gflops"], 20);
  EXPECT_DOUBLE_EQ(peer["cltile_speedup"], 8);
  EXPECT_THAT(chart_names(run.cases()), testing::ElementsAre("gemm/float", "roofline"));
  EXPECT_DOUBLE_EQ(chart_named("gemm/float", run).series.at(0).points.at(1).y, 160);
  const Point ridge = chart_named("roofline", run).series.back().points.at(1);
  EXPECT_DOUBLE_EQ(ridge.x, 4);
  EXPECT_DOUBLE_EQ(ridge.y, 200);
}

TEST(Reports, OpenWithTheBestProductAndEachPeerAtItsBest) {
  auto run = made_up_run();
  run.results[1].timings.push_back({names::clblast_tuned, 0.025});
  const std::vector<Headline> found = headlines(run);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].subject + ": " + found[0].figure, "float gemm: 160 GFLOP/s");
  EXPECT_EQ(found[1].subject + ": " + found[1].figure, "vs CLBlast: 2.00×");
}

TEST(Reports, RecordACommandThatRepeatsTheRunAndNamesNoFile) {
  const Settings settings{.device = "it's $(mine)",
                          .selection = {.types = {"float", "half"}},
                          .rounds = 5,
                          .outputs = {"/home/alice/a.json", "", "", "", ""}};
  EXPECT_EQ(command_line("cltile bench", settings, {}),
            R"sh(cltile bench --device 'it'\''s $(mine)' --type float,half --rounds 5)sh");
}

TEST(Reports, HideTheNamesOfUserAndHost) {
  const Identity identity{{"/srv/a b", "/", ""}, {"al", ""}, {"al-laptop.example", "al-laptop"}};
  EXPECT_EQ(anonymous(R"(/srv/a b/x.cl: local C:\Users\AL\al_2 al7@al-laptop / also)", identity),
            R"([home]/x.cl: local [folder]\[user]_2 [user]7@[host] / also)");
  EXPECT_EQ(anonymous("gemm/cpu.cl: '/scratch/alswork/k.so' (/mnt/c/Albert/k.cl:3) 1/2", identity),
            "gemm/cpu.cl: '[folder]/k.so' ([folder]/k.cl:3) 1/2");
  auto run = made_up_run("al's GPU");
  run.facts = {{"System", "Linux 6.1-al-laptop"}};
  run.results[0].timings[1] = {.peer = names::clblast, .failure = "/srv/a b/k.cl"};
  EXPECT_THAT(as_json(anonymous(run, identity)),
              Not(AnyOf(HasSubstr("al'"), HasSubstr("laptop"), HasSubstr("srv"))));
}

TEST(Reports, KeepADriversTextAsText) {
  auto run = made_up_run("=1+1,\"<u>&\xff");
  run.facts = {{"Driver", "<u>"}};
  run.results[0].timings[1] = {.peer = names::clblast, .failure = "-<u>"};
  EXPECT_THAT(as_html(page_of(run)), HasSubstr("=1+1,&quot;&lt;u&gt;&amp;"));
  EXPECT_THAT(as_html(page_of(run)), Not(HasSubstr("<u>")));
  EXPECT_THAT(as_csv(run), HasSubstr("\n\"'=1+1,\"\"<u>&\xff\",gemm,"));
  EXPECT_THAT(as_csv(run), HasSubstr(",CLBlast,,,,\"'-<u>\",\n"));
  EXPECT_EQ(nlohmann::json::parse(as_json(run))["device"], "=1+1,\"<u>&\uFFFD");
}

TEST(Reports, ShowOnlyValidTextWithoutControlCharacters) {
  const auto run = made_up_run("a\x1b[0m\u009bµ\xae\uffff|\xe2\x82");
  const char* const shown = "a [0m µ\uFFFD |\uFFFD";
  EXPECT_THAT(as_text(run), HasSubstr(shown));
  EXPECT_THAT(as_svg(chart_named("gemm/float", run)), HasSubstr(shown));
}

TEST(Reports, DrawARunWithNoResults) {
  const benchmark::Run run{.device = "Example", .skipped = 4};
  EXPECT_THAT(as_html(page_of(run)), HasSubstr("past the time limit"));
  EXPECT_THAT(as_svg(chart_named("gemm/float", run)),
              Not(AnyOf(HasSubstr("nan"), HasSubstr("inf"))));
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
