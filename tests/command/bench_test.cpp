#include <nlohmann/json.hpp>

#include "tests/command/process.hpp"

namespace cltile::test {
namespace {

using BenchCommand = CommandTest;

TEST_F(BenchCommand, WritesEveryKindOfReport) {
  const Outcome outcome =
      run("cltile bench --operation rank1 --shape 16,64 --rounds 1 --json - --csv r.csv "
          "--html r.html --svg r.svg");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr("[2/2] rank1/float/custom/64x64/r"));
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_GT(json["limits"]["float_gflops"], 0);
  EXPECT_GT(json["limits"]["gigabytes_per_second"], 0);
  EXPECT_GT(json["results"].at(1)["share_of_limit"], 0);
  EXPECT_THAT(folder.read("r.csv"), testing::HasSubstr(",rank1,float,custom,64x64,1,0,r,cltile,"));
  EXPECT_THAT(folder.read("r.svg"), testing::HasSubstr("rank1, n×n float"));
  EXPECT_THAT(folder.read("r.html"), testing::HasSubstr(folder.read("r.svg")));
  EXPECT_EQ(json["facts"]["Command"], "cltile bench --operation rank1 --shape 16,64 --rounds 1");
  EXPECT_THAT(json["facts"]["Date"].get<std::string>(), testing::ContainsRegex("^20..-..-.. "));
  EXPECT_GE(json["results"].at(0)["contenders"].at(0)["spread"], 0);
}

TEST_F(BenchCommand, ComparesWhatRelease010WroteHoweverItWasSaved) {
  output_of("mkdir alice; cp '" CLTILE_SOURCE_FOLDER
            "/tests/benchmark/release-0.1.0/bench.json' alice/a,b.json; "
            "iconv -t UTF-16 alice/a,b.json >wide.json");
  EXPECT_THAT(output_of("cltile bench --compare alice/a,b.json wide.json --html c.html"),
              testing::ContainsRegex("256x256x256 +rrr +387 µs +- +387 µs +- +≈1.00×"));
  EXPECT_THAT(folder.read("c.html"), testing::HasSubstr("A is a,b.json"));
  EXPECT_THAT(folder.read("c.html"), testing::Not(testing::HasSubstr("alice")));
  EXPECT_THAT(output_of("cltile bench --compare - <wide.json"), testing::HasSubstr("12.5×"));

  expect_failure("cltile bench --compare wide.json --html ./wide.json", 2, "would replace");
  expect_failure("cltile bench --compare wide.json c.html", 2, "c.html: not a run");
  expect_failure("cltile bench --compare wide.json none.json", 2, "none.json: cannot read");
  expect_failure("cltile bench --compare alice", 2, "alice: cannot read");
  expect_failure("cltile bench --compare /dev/zero", 2, "at most 64 MiB");
  expect_failure("cltile bench --compare wide.json wide.json --csv c.csv", 2, "only with --html");
  expect_failure("cltile bench --compare wide.json --rounds 2", 2, "leave out --rounds 2");
}

// The user is given the name of a word that every device's version has.
TEST_F(BenchCommand, ReportHasEverythingButTheUsersName) {
  expect_failure("cltile report -o missing/r.json", 2, "missing/r.json");
  output_of("USER=opencl cltile report --operation rank1 --type float --time-limit 1 -o r.json");
  const std::string text = folder.read("r.json");
  const auto json = nlohmann::json::parse(text);
  EXPECT_EQ(json.at("complete"), true);
  EXPECT_THAT(json.at("devices").at(0).at("version").get<std::string>(),
              testing::StartsWith("[user] "));
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("OpenCL ")));
  EXPECT_THAT(json.at("check").at(0).at("outcome").get<std::string>(), testing::StartsWith("ok"));
  EXPECT_THAT(output_of("cltile bench --compare r.json"), testing::HasSubstr("128x128"));
}

TEST_F(BenchCommand, RefusesBadOptionsBeforeMeasuring) {
  expect_failure("cltile bench --shape 4by4", 2, "is not a shape");
  expect_failure("cltile bench --rounds 0", 2, "at least 1");
  expect_failure("cltile bench --svg r.svg --chart pie", 2, "choose from gemm/float");
  expect_failure("cltile bench --json r --csv r", 2, "two outputs");
  expect_failure("cltile bench --html missing/r.html", 2, "missing/r.html");
}

}  // namespace
}  // namespace cltile::test
