// cltile compare and cltile check, and the log and verify mode from the environment.
#include "tests/command/process.hpp"

namespace cltile::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class CompareCommand : public CommandTest {
 protected:
  void SetUp() override {
    output_of(R"(printf '1,2\n3,4\n' > a.csv; printf '1 3\n2 4\n' > t.txt)");
    output_of(R"(printf '1,2\n3,4.000001\n' > near.csv)");
  }
};

TEST_F(CompareCommand, ExitsWithZeroOnlyWithinTheTolerance) {
  EXPECT_EQ(output_of("cltile compare a.csv - < a.csv"), "equal in every element\n");
  EXPECT_THAT(output_of("cltile compare near.csv a.csv --tolerance 1e-6"),
              HasSubstr("largest error 1e-06 (relative 2.5e-07) at (1, 1)"));
  EXPECT_EQ(run("cltile compare near.csv a.csv").status, 1);
  output_of("cltile print near.csv --type float -o near.npy && cltile compare near.npy a.csv");
}

TEST_F(CompareCommand, NamesATranspose) {
  const Outcome outcome = run("cltile compare t.txt a.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("a is the transpose of b"));
}

TEST_F(CompareCommand, RefusesBadInput) {
  expect_failure("cltile compare a.csv missing.csv", 2, "missing.csv");
  expect_failure("cltile compare a.csv a.csv --tolerance=-1", 2, "tolerance");
  expect_failure("cltile compare a.csv a.csv --tolerance tight", 2, "tight");
  expect_failure("cltile compare - - < a.csv", 2, "standard input");
}

TEST_F(CompareCommand, LogsAndVerifiesOnRequest) {
  const Outcome outcome = run("CLTILE_LOG=1 CLTILE_VERIFY=1 cltile gemm a.csv a.csv");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("cltile: #1 gemm(a: 2×2"), HasSubstr("#1 took ")));
}

using CheckCommand = CommandTest;

TEST_F(CheckCommand, PassesEveryOperation) {
  const Outcome outcome = run("cltile check --type float --kernels local --time-limit 0");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(ContainsRegex("\\| invert +\\| float +\\| ok "),
                                 HasSubstr(" and 0 failed"), Not(HasSubstr("not run"))));
  EXPECT_THAT(outcome.out, ContainsRegex("gemm .*rank1 .*invert .*singular-values "));
  EXPECT_THAT(outcome.err, HasSubstr("gemm float local: ok"));
}

TEST_F(CheckCommand, FailsWithTheReasonWhereKernelsCannotBeBuilt) {
  const Outcome outcome =
      run("CLTILE_NO_COMPILE=1 cltile check --type half --operation rank1 --kernels local");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("FAILED rank1 half local"), HasSubstr("forbids building"),
                    HasSubstr("0 passed and 1 failed")));
}

TEST_F(CheckCommand, TakesEveryOperationInFloatBeforeAnotherType) {
  const Outcome outcome =
      run("CLTILE_NO_COMPILE=1 cltile check --type half,float --operation rank1,add "
          "--kernels local --jobs 1");
  EXPECT_THAT(outcome.err, ContainsRegex("rank1 float.*add float.*rank1 half.*add half"));
}

TEST_F(CheckCommand, OneProcessGivesTheSameTable) {
  const auto table = [&](const std::string& jobs) {
    const std::string out = output_of(
        "cltile check --type float --operation rank1,copy-fill --kernels local --jobs " + jobs);
    return out.substr(0, out.rfind(" in "));
  };
  EXPECT_THAT(table("1"), AllOf(HasSubstr("2 passed"), table("2")));
}

// The check starts its cells from its own path. Linux adds " (deleted)" to that of a removed
// program, and here that names a script that dies.
TEST_F(CheckCommand, ReportsACellThatCrashes) {
  folder.write("copy (deleted)", "#!/bin/sh\necho last words\nkill -KILL $$\n");
  const Outcome outcome =
      run("chmod +x copy* && cp \"$(command -v cltile)\" copy && exec 3<copy && rm copy && "
          "/dev/fd/3 check --type float --operation rank1 --kernels local");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("FAILED rank1 float local"), HasSubstr("crashed"),
                                 HasSubstr("last words")));
}

TEST_F(CheckCommand, RefusesAnUnknownOrEmptySelection) {
  expect_failure("cltile check --operation trsm", 2, "trsm");
  expect_failure("cltile check --jobs 0", 2, "at least 1");
  expect_failure("cltile check --type quad", 2, "quad");
  expect_failure("cltile check --type half --operation invert", 2, "nothing to check");
}

}  // namespace
}  // namespace cltile::test
