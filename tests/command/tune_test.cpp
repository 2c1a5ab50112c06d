#include <cltile/cltile.hpp>
#include <nlohmann/json.hpp>

#include "tests/command/process.hpp"

namespace cltile::test {
namespace {

using testing::HasSubstr;

class TuneCommand : public CommandTest {
 protected:
  nlohmann::json entries() const { return nlohmann::json::parse(folder.read("t.json"))["entries"]; }

  // A run makes at least one trial, however short its time.
  const std::string one_trial = "cltile tune --type float --size 128 --seconds 1e-9 ";
};

TEST_F(TuneCommand, ResumesWhereItStopped) {
  const Outcome first = run(one_trial + "-o t.json");
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.err, HasSubstr("run tune again"));
  ASSERT_EQ(entries().at(0).at("trials").size(), 1);
  EXPECT_EQ(entries()[0]["device"], find_device().facts.name);

  output_of(one_trial + "-o t.json");
  const auto trials = entries().at(0).at("trials");
  ASSERT_EQ(trials.size(), 2);
  EXPECT_NE(trials[0].at("parameters"), trials[1].at("parameters"));
  EXPECT_GT(trials[1].at("speedup").get<double>(), 0);

  output_of(one_trial + "-o t.json --restart");
  EXPECT_EQ(entries().at(0).at("trials").size(), 1);
}

TEST_F(TuneCommand, AnInterruptLeavesAWholeFile) {
  // The file appears once the signal is caught.
  const Outcome outcome =
      run("cltile tune --size 128 -o t.json & "
          "while [ ! -f t.json ] && kill -0 $!; do sleep 0.05; done; kill -TERM $!; wait $!");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("run tune again"));
  EXPECT_FALSE(entries().empty());
  EXPECT_THAT(folder.names(), testing::Not(testing::Contains(testing::ContainsRegex("t.json."))));
}

TEST_F(TuneCommand, LaterRunsReadTheUsersFile) {
  const std::string at_home = "export XDG_CONFIG_HOME=\"$PWD\"; ";
  const std::string square = "cltile gemm a.csv a.csv --type float";
  folder.write("a.csv", "3\n");
  EXPECT_THAT(output_of(at_home + one_trial), HasSubstr("cltile/tuning-1.json"));
  EXPECT_EQ(output_of(at_home + square), "9\n");

  folder.write("cltile/tuning-1.json", "{\"format\": ");
  const Outcome damaged = run(at_home + "CLTILE_LOG=1 " + square);
  EXPECT_EQ(damaged.out, "9\n");
  EXPECT_THAT(damaged.err, HasSubstr("tuning-1.json: it is not JSON"));
  output_of(at_home + one_trial + "--restart");
  EXPECT_EQ(output_of(at_home + square), "9\n");
}

TEST_F(TuneCommand, KeepsWhatIsNotItsOwn) {
  folder.write("t.json", "notes");
  expect_failure(one_trial + "-o t.json", 2, "not JSON");
  EXPECT_EQ(folder.read("t.json"), "notes");

  const std::string other = R"({"device": "Another GPU", "driver": "", "kernels": "cpu",
                                "type": "float", "parameters": {"depth": 3}, "trials": []})";
  folder.write("t.json",
               R"({"format": "cltile-tuning", "version": 1, "entries": [)" + other + "]}");
  output_of(one_trial + "-o t.json --restart");
  ASSERT_EQ(entries().size(), 2);
  EXPECT_EQ(entries()[0], nlohmann::json::parse(other));
}

TEST_F(TuneCommand, RefusesBadUsage) {
  expect_failure("cltile tune --seconds 0", 2, "--seconds");
  expect_failure("cltile tune --size 5", 2, "--size");
  expect_failure("cltile tune -o absent/t.json", 2, "absent/t.json");
  expect_failure("CLTILE_EMULATE_DOUBLE=1 cltile tune --type double -o t.json", 2,
                 "nothing to tune");
}

}  // namespace
}  // namespace cltile::test
