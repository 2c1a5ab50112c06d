// Stored runs: reading them back, and setting them side by side.
#include "bench/reports/comparison.hpp"

#include <gmock/gmock.h>

#include <cltile/error.hpp>
#include <nlohmann/json.hpp>

#include "bench/reports/data.hpp"
#include "tests/benchmark/made_up.hpp"

namespace cltile::benchmark {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(StoredRun, ComesBackWhole) {
  auto run = made_up_run();
  run.facts = {{"Date", "today"}, {"Driver", "1.2"}};
  run.skipped = 3;
  run.warnings = {"noisy"};
  run.scores = {{"gemm", "fast", 2, 1.5, 0.5, "that one", true}, {"rank1", "fast"}};
  run.results[0].was_slowed = true;
  run.results[0].timings[0].spread = 0.25;
  run.results[1].timings[1] = {.peer = names::clblast, .failure = "wrong answer"};
  EXPECT_EQ(as_json(run_from_json(as_json(run), "a.json")), as_json(run));
}

TEST(StoredRun, IsRefusedWithItsCause) {
  const auto expect_refused = [](const std::string& text, const char* cause) {
    EXPECT_THAT([&] { run_from_json(text, "a.json"); },
                testing::ThrowsMessage<InvalidArgument>(
                    testing::AllOf(testing::StartsWith("a.json: "), HasSubstr(cause))));
  };
  const auto edited = [](const char* place, const nlohmann::json& value) {
    auto json = nlohmann::json::parse(as_json(made_up_run()));
    json[nlohmann::json::json_pointer(place)] = value;
    return json.dump();
  };
  expect_refused("", "line 1");
  expect_refused("{}", "\"limits\" is missing");
  expect_refused(edited("/device", 7), "\"device\" has an unexpected number");
  expect_refused(edited("/results", "many"), "\"results\" has an unexpected string");
  expect_refused(std::string(200000, '['), "line 1");
  expect_refused(edited("/results/0/contenders/0/seconds", 0), "\"seconds\" cannot be 0");
  expect_refused(edited("/limits/float_gflops", 1e300), "\"float_gflops\" cannot be");
  expect_refused(edited("/results/0/bytes", 0), "no bytes");
  expect_refused(edited("/results/0/sizes", {4, 4}), "gemm needs 3 sizes");
  expect_refused(edited("/results/0/sizes/0", -4), "\"sizes\" needs a whole number");
  expect_refused(edited("/results/0/type", "\x1b[2J"), "gemm in  [2J");
  expect_refused(edited("/results/0/operation", "trsm"), "does not know trsm in float");
}

TEST(StoredRun, SaysThatAReportWasCutShort) {
  auto json = nlohmann::json::parse(as_json(made_up_run()));
  json["complete"] = false;
  EXPECT_THAT(run_from_json(json.dump(), "a.json").warnings,
              testing::ElementsAre(HasSubstr("cut short")));
}

TEST(Comparison, MatchesCasesByNameAndWeighsTheSpread) {
  std::vector<NamedRun> runs{{"old.json", made_up_run()}, {"new.json", made_up_run("Other")}};
  runs[1].run.results = {made_up_product(1000, 640, 1), made_up_product(100, 50, 1),
                         made_up_product(10, 1, 1)};
  runs[1].run.results[0].job.kind = kinds::custom;
  runs[1].run.warnings = {"noisy"};
  std::string text = comparison_text(runs);
  EXPECT_THAT(text, ContainsRegex("Device +Example +Other"));
  EXPECT_THAT(text, ContainsRegex("1000x1000x1000 +rrr +12.5 ms +- +3.12 ms +- +4.00×"));
  EXPECT_THAT(text, ContainsRegex("10x10x10 +rrr +- +- +2.00 µs +- +-\n"));
  EXPECT_THAT(text, ContainsRegex("B vs A +2.24× +mean of 2 cases, from 1.25× to 4.00×"));
  EXPECT_THAT(text, HasSubstr("Warning: B: noisy"));
  EXPECT_THAT(text, testing::Not(HasSubstr("≈")));
  runs[0].run.results[0].timings[0].spread = 0.3;
  EXPECT_THAT(comparison_text(runs), HasSubstr("≈1.25×"));

  const Chart chart = comparison_page(runs).charts.at(0);
  EXPECT_EQ(chart.series.at(1).name, "B: new.json");
  EXPECT_DOUBLE_EQ(chart.series.at(1).points.at(2).y, 640);
}

TEST(Comparison, SaysWhenNothingIsInCommon) {
  const std::vector<NamedRun> runs{{"a", made_up_run()}, {"b", {.device = "Other"}}};
  EXPECT_THAT(comparison_text(runs), HasSubstr("no case in common"));
}

TEST(Comparison, KeepsAFilesTextAsText) {
  auto run = made_up_run("<u>\x1b[2J");
  run.facts = {{"<u>", "<u>"}, {"Driver", "<u>"}};
  run.warnings = {"<u>\x1b"};
  run.results[0].job.kind = run.results[1].job.layouts = "=<u>";
  run.results[0].timings[1].peer = "=<u>\x1b";
  const std::vector<NamedRun> runs{{"<u>", run}, {"<u>", run}};
  for (const Page& page : {comparison_page(runs), page_of(run)}) {
    EXPECT_THAT(as_html(page), testing::Not(HasSubstr("<u>")));
  }
  EXPECT_THAT(comparison_text(runs) + as_text(run), testing::Not(HasSubstr("\x1b")));
  EXPECT_THAT(as_csv(run), testing::Not(HasSubstr(",=")));
}

}  // namespace
}  // namespace cltile::benchmark
