#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/command/process.hpp"

namespace cltile::test {
namespace {

using testing::HasSubstr;

class Usage : public CommandTest {
 protected:
  Usage() {
    folder.write("a.csv", "1,2\n3,4\n");
    // Its outer product is far more than a pipe holds.
    std::string row;
    for (int i = 1; i <= 800; ++i) row += std::to_string(i) + ".5 ";
    folder.write("long.txt", row);
  }
};

TEST_F(Usage, HelpAndVersion) {
  EXPECT_THAT(output_of("cltile --help"), HasSubstr("gemm"));
  EXPECT_THAT(output_of("cltile gemm --help"), HasSubstr("--transpose-a"));
  EXPECT_THAT(output_of("cltile --version"), testing::StartsWith("cltile "));
}

TEST_F(Usage, EverySubcommandsHelpHasAnExample) {
  std::istringstream names(output_of(
      "cltile --help | sed -n '/^Subcommands/,/^$/s/^  \\([a-z0-9-]\\{1,\\}\\) .*/\\1/p'"));
  int count = 0;
  for (std::string name; names >> name; ++count) {
    EXPECT_THAT(output_of("cltile " + name + " --help"), HasSubstr(":\n  cltile " + name + " "));
  }
  EXPECT_GE(count, 14);
}

TEST_F(Usage, BadArgumentsGiveStatus2) {
  expect_failure("cltile", 2, "Subcommands");
  expect_failure("cltile multiply", 2, "multiply is not a subcommand");
  expect_failure("cltile gemm a.csv", 2, "B is required");
  expect_failure("cltile gemm a.csv ''", 2, "empty");
  expect_failure("cltile gemm a.csv a.csv --beta 2", 2, "--add");
  expect_failure("cltile gemm a.csv a.csv --alpha two", 2, "--alpha: two is not a number");
  expect_failure("cltile gemm a.csv a.csv --type int", 2, "int is not a type");
  expect_failure("cltile gemm a.csv a.csv --header-lines -1", 2, "whole number");
  expect_failure("cltile gemm a.csv a.csv -o c.xlsx", 2, "c.xlsx: unknown extension");
  expect_failure("cltile gemm - -", 2, "only one file can be standard input");
  expect_failure("cltile gemm a.csv a.csv --device no-such-device", 2, "no-such-device");
  expect_failure("cltile --device no-such-device gemm a.csv a.csv", 2, "no-such-device");
}

TEST_F(Usage, NoDeviceGivesStatus1) {
  expect_failure("mkdir none; unset OCL_ICD_FILENAMES; OCL_ICD_VENDORS=$PWD/none cltile devices", 1,
                 "nstall");
}

TEST_F(Usage, DevicesMarksOneAsTheDefault) {
  const nlohmann::json list = nlohmann::json::parse(output_of("cltile devices --json --device 0"));
  for (const nlohmann::json& device : list)
    EXPECT_EQ(device.at("default"), device.at("index") == 0);
  EXPECT_THAT(output_of("cltile devices --device 0"),
              HasSubstr("0: " + list.at(0).at("name").get<std::string>() + " (default)"));
}

TEST_F(Usage, BadFilesGiveStatus2AndLeaveTheOutputAlone) {
  folder.write("out.csv", "old");
  folder.write("ragged.csv", "1,2\n3\n");
  folder.write("huge.mtx", "%%MatrixMarket matrix coordinate real general\n9999999 9999999 0\n");
  expect_failure("cltile gemm a.csv ragged.csv -o out.csv", 2, "ragged.csv: line 2: ");
  expect_failure("cltile gemm a.csv - -o out.csv <ragged.csv", 2, "standard input: line 2: ");
  expect_failure("cltile gemm a.csv huge.mtx -o out.csv", 2, "too large for the device's memory");
  expect_failure("cltile gemm a.csv missing.csv -o out.csv", 2,
                 "missing.csv: cannot read: No such");
  expect_failure("cltile gemm a.csv . -o out.csv", 2, "directory");
  EXPECT_EQ(folder.read("out.csv"), "old");
}

TEST_F(Usage, NotesGoToStandardError) {
  folder.write("named.csv", "x\n0,5\n");
  const Outcome outcome = run("cltile gemm named.csv named.csv --decimal comma");
  EXPECT_EQ(outcome.out, "0.25\n");
  EXPECT_THAT(outcome.err, HasSubstr("named.csv: skipped line 1 as a header"));
}

// The limit of 4 MB leaves room for the files that an OpenCL compiler writes.
TEST_F(Usage, AWriteThatFailsHalfWayLeavesTheOldFile) {
  output_of("cltile rank1 long.txt long.txt -o out.csv && echo old >out.csv");
  expect_failure("ulimit -f 8000; cltile rank1 long.txt long.txt -o out.csv", 2,
                 "out.csv: cannot write: File too large");
  EXPECT_EQ(folder.read("out.csv"), "old\n");
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.csv", "long.txt", "out.csv"));
}

TEST_F(Usage, AFullDiskIsReported) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "no /dev/full";
  expect_failure("cltile gemm a.csv a.csv >/dev/full", 2,
                 "standard output: cannot write: No space");
  expect_failure("cltile devices >/dev/full", 2, "standard output: cannot write");
}

TEST_F(Usage, AClosedPipeIsReported) {
  const Outcome outcome = run("(cltile rank1 long.txt long.txt; echo status $? >&2) | true");
  EXPECT_THAT(outcome.err, HasSubstr("standard output: cannot write: Broken pipe\nstatus 2"));
}

TEST_F(Usage, PipesAndDescriptorsAreWrittenNotReplaced) {
  EXPECT_EQ(output_of("mkfifo p.csv; cat p.csv & cltile gemm a.csv a.csv -o p.csv 3>p.csv; wait"),
            "7,10\n15,22\n");
  EXPECT_TRUE(std::filesystem::is_fifo(folder.path("p.csv")));
  output_of("echo first >log; cltile gemm a.csv a.csv -o /dev/fd/3 3>>log");
  EXPECT_EQ(folder.read("log"), "first\n7 10\n15 22\n");
}

}  // namespace
}  // namespace cltile::test
