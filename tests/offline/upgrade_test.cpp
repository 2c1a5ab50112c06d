// Files that an earlier release wrote. These tests hold whether or not its kernels have changed.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "host/runtime/bundle.hpp"
#include "host/runtime/tuning_file.hpp"
#include "tests/command/process.hpp"
#include "tests/offline/filling.hpp"
#include "tests/support/places.hpp"

namespace cltile::test {
namespace {

std::string released(const std::string& name) {
  return place("SOURCE_FOLDER", CLTILE_SOURCE_FOLDER) + "/tests/offline/release-0.1.0/" + name;
}

class Upgrade : public CommandTest {
 protected:
  /// The programs that `cltile compile` would build.
  std::set<std::string> programs_of(const std::string& arguments,
                                    const std::string& start = "") const {
    output_of(start + "cltile compile --emit-source out " + arguments);
    std::set<std::string> programs;
    for (const auto& program : nlohmann::json::parse(folder.read("out/programs.json"))) {
      programs.insert(program.dump());
    }
    return programs;
  }

  /// The start of a command line whose ocloc takes no time.
  std::string with_idle_ocloc() const {
    folder.write("ocloc",
                 "#!/bin/sh\n[ $1 = query ] && exit 1\n"
                 "while [ $1 != -out_dir ]; do shift; done\necho >$2/program.out\n");
    return "chmod +x ocloc && PATH=$PWD:$PATH ";
  }

  /// Checks the bundle that is made from it too, which records what the first only shows.
  void expect_rebuilt_as(const std::string& name, const std::string& arguments) const {
    const auto wanted = programs_of(
        arguments,
        "CLTILE_KERNELS= CLTILE_EMULATE_DOUBLE= CLTILE_FLUSH_DENORMALS= CLTILE_TUNING= ");
    const std::string from = fmt::format("--from '{}'", released(name));
    EXPECT_EQ(programs_of(from), wanted) << name;
    output_of(with_idle_ocloc() + "cltile compile -o new " + from);
    EXPECT_EQ(programs_of("--from new", "CLTILE_KERNELS=cpu CLTILE_FLUSH_DENORMALS=1 "), wanted)
        << name;
    const runtime::Bundle rebuilt = runtime::read_bundle(folder.path("new"));
    EXPECT_EQ(rebuilt.programs.size(), wanted.size());
    EXPECT_EQ(rebuilt.target, runtime::read_bundle(released(name)).target);
  }
};

TEST_F(Upgrade, EveryReleasedBundleOpensAndKnowsItsSources) {
  for (const char* name :
       {"spirv.bundle", "every-operation.bundle", "solve.bundle", "tuned.bundle"}) {
    const runtime::Bundle bundle = runtime::read_bundle(released(name));
    EXPECT_FALSE(bundle.programs.empty());
    for (const auto& [program, stored] : bundle.programs)
      EXPECT_EQ(stored.source.size(), 32) << program;
    EXPECT_NO_THROW(expect_fill_works(Context({.bundle_file = released(name)}))) << name;
  }
}

TEST_F(Upgrade, FromRebuildsForTheSameTargetOperationsTypesAndOptions) {
  expect_rebuilt_as("every-operation.bundle",
                    "--target tgllp --type float "
                    "--operation gemm,rank1,copy,invert,solve,refine,precision,singular-values");
  expect_rebuilt_as(
      "solve.bundle",
      "--target skl --operation solve,invert,gemm --type complex-double --kernels local "
      "--emulate-double --flush-denormals --options=-g");
  expect_rebuilt_as("tuned.bundle",
                    fmt::format("--target dg2 --operation gemm --type float --tuning '{}'",
                                released("tile.json")));
}

TEST_F(Upgrade, FromTakesAnotherTargetWhereTheOldOneIsGone) {
  EXPECT_EQ(programs_of(fmt::format("--from '{}' --target skl", released("spirv.bundle"))),
            programs_of("--target skl --kernels cpu --operation copy --type half",
                        "CLTILE_EMULATE_DOUBLE= CLTILE_FLUSH_DENORMALS= "));

  folder.write("old", runtime::encode_bundle({.target = "Abacus (Beads, OpenCL 1.2, driver 1)"}));
  expect_failure("cltile compile --from old -o new", 2, "which is not here");
}

TEST_F(Upgrade, FromRefusesWhatItCannotRebuildAndWritesNothing) {
  const auto expect_refused = [&](const runtime::Bundle& bundle, const std::string& cause) {
    folder.write("old", runtime::encode_bundle(bundle));
    expect_failure("cltile compile --from old -o new", 2, cause);
  };
  expect_refused({.target = "skl"}, "no programs");
  expect_refused({.recipe = "{\"types\": 1}", .target = "skl"}, "malformed");
  expect_refused({.target = "skl", .options = "-cl-mad-enable"}, "is refused");
  expect_failure("cltile compile --from old --type float -o new", 2, "excludes");
  expect_failure("cltile compile --from absent -o new", 2, "cannot rebuild absent");
  EXPECT_THAT(folder.names(), testing::ElementsAre("old"));
}

TEST_F(Upgrade, AReleasedTuningFileOpensAndOutlivesTheDriver) {
  std::vector entries = runtime::read_tuning_file(released("tuning.json"));
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0].blocking,
            (plan::Blocking{.width = 8, .vectors = 2, .columns = 6, .depth = 256, .slivers = 12}));
  EXPECT_EQ(entries[0].trials.size(), 1);
  expect_fill_works(Context({.tuning_file = released("tuning.json")}));

  entries[0].driver = "an earlier one";
  folder.write("t.json", runtime::format_tuning(entries));
  expect_fill_works(Context({.tuning_file = folder.path("t.json")}));
  output_of("cltile tune --type float --size 128 --seconds 1e-9 -o t.json");
  EXPECT_THAT(runtime::read_tuning_file(folder.path("t.json")),
              testing::ElementsAre(entries[0], testing::_));
}

}  // namespace
}  // namespace cltile::test
