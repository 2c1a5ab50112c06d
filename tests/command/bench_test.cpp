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
  EXPECT_THAT(folder.read("r.svg"), testing::HasSubstr("rank1 of n×n float matrices"));
  EXPECT_THAT(folder.read("r.html"), testing::HasSubstr(folder.read("r.svg")));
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
