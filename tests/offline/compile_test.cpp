#include <fmt/core.h>

#include <cltile/device.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "host/ops/catalogue.hpp"
#include "host/runtime/bundle.hpp"
#include "host/runtime/text.hpp"
#include "tests/command/process.hpp"

namespace cltile::test {
namespace {

using testing::HasSubstr;

class Compile : public CommandTest {
 protected:
  void SetUp() override { folder.write("x.csv", "1\n2\n"); }

  bool has(const std::string& tool) const { return run("command -v " + tool).status == 0; }
  bool can_run_spirv() const { return !intel_prefix.empty() && has("llvm-spirv-15"); }
  /// The start of a command line that sees only Intel's CPU runtime.
  std::string on_intel() const {
    return fmt::format(
        "export OCL_ICD_VENDORS='{0}/etc/OpenCL/vendors' LD_PRELOAD='{0}/lib/libstdc++.so.6' "
        "CLTILE_DEVICE=; ",
        intel_prefix);
  }

  /// Runs every operation from a bundle, with no way to build a program.
  void expect_every_operation_works(const std::string& start, const std::string& options) const {
    output_of(start + "cltile compile --type float -o all " + options);
    const std::string tests = std::filesystem::read_symlink("/proc/self/exe");
    EXPECT_THAT(output_of(fmt::format("{} CLTILE_BUNDLE=all CLTILE_NO_COMPILE=1 '{}' "
                                      "--gtest_filter='EveryOperation*'",
                                      start, tests)),
                HasSubstr("[  PASSED  ] 1 test"));
  }

  const std::string intel_prefix = runtime::environment("CLTILE_TEST_INTEL_RUNTIME");
  const std::string compile = "cltile compile --operation rank1 --type float ";
  const std::string update =
      "CLTILE_LOG=1 CLTILE_BUNDLE=bundle CLTILE_NO_COMPILE=1 "
      "cltile rank1 x.csv x.csv --add a.csv --type float";

  void expect_update_from_bundle(const std::string& start) const {
    folder.write("a.csv", "10,20\n30,40\n");
    const Outcome outcome = run(start + update);
    EXPECT_EQ(outcome.out, "11 22\n32 44\n") << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("from the bundle"));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("Built a")));  // PoCL's machine code
  }
};

TEST_F(Compile, DeviceBinariesRunWithoutACompiler) {
  output_of(compile + "-o bundle");
  expect_update_from_bundle("POCL_KERNEL_CACHE=0 POCL_DEBUG=general ");

  // As after an upgrade of the driver.
  runtime::Bundle old = runtime::read_bundle(folder.path("bundle"));
  old.target.insert(old.target.size() - 1, " beta");
  folder.write("bundle", runtime::encode_bundle(old));
  expect_failure(update, 2, "compile --from");
  output_of("cltile compile --from bundle -o bundle");
  expect_update_from_bundle("");

  expect_failure("CLTILE_BUNDLE=bundle CLTILE_NO_COMPILE=1 cltile invert a.csv", 1,
                 "the bundle bundle lacks it");
  expect_failure("head -c 999 bundle >cut && mv cut bundle && " + update, 2, "it is truncated");
}

TEST_F(Compile, SpirvRunsOnARuntimeThatLoadsIt) {
  if (!can_run_spirv()) GTEST_SKIP() << "needs llvm-spirv-15 and Intel's CPU runtime";
  output_of(on_intel() + compile + "--spirv -o bundle");
  for (const auto& [name, module] : runtime::read_bundle(folder.path("bundle")).programs) {
    EXPECT_THAT(module.bytes, testing::StartsWith("\x03\x02\x23\x07")) << name;
  }
  expect_update_from_bundle(on_intel());
}

TEST_F(Compile, OclocBuildsForAGpuThatIsNotThere) {
  if (!has("ocloc")) GTEST_SKIP() << "needs ocloc";
  output_of("cltile compile --target tgllp --operation rank1 --type double -o bundle");
  const runtime::Bundle bundle = runtime::read_bundle(folder.path("bundle"));
  ASSERT_FALSE(bundle.programs.empty());
  for (const auto& [name, binary] : bundle.programs) {
    EXPECT_THAT(name, HasSubstr("-DEMULATED=1"));
    EXPECT_THAT(binary.bytes, testing::StartsWith("\177ELF"));
    EXPECT_EQ(binary.bytes.find("\x03\x02\x23\x07"), std::string::npos) << "SPIR-V in " << name;
  }
  if (find_device().facts.kind == DeviceKind::cpu) {
    expect_failure("cp x.csv a.csv && " + update, 2, "it is for the Intel GPU tgllp");
  }
}

TEST_F(Compile, FindsTheOutputOfOcloc23AndLater) {
  folder.write("ocloc", R"(#!/bin/sh
[ $1 = query ] && exit 1
while [ $1 != -out_dir ]; do shift; done
case $4 in *.out | *.exe) echo >$2/$4 ;; *) echo >$2/$4.bin ;; esac
)");
  output_of("chmod +x ocloc && PATH=$PWD:$PATH " + compile + "--target lnl-m -o bundle");
  EXPECT_FALSE(runtime::read_bundle(folder.path("bundle")).programs.empty());
}

TEST_F(Compile, SaysWhenThisOclocDoesNotKnowARecordedGpu) {
  folder.write("ocloc", "#!/bin/sh\nexit 1\n");
  expect_failure("chmod +x ocloc && PATH=$PWD:$PATH " + compile + "--target lnl-m -o bundle", 1,
                 "ocloc cannot compile for lnl-m");
  EXPECT_THAT(folder.names(), testing::UnorderedElementsAre("x.csv", "ocloc"));
}

TEST_F(Compile, ATargetIsWhateverOclocKnowsWithTheExtensionsThatItLists) {
  folder.write("ocloc", R"(#!/bin/sh
engine="cl_intel_subgroups_short cl_intel_subgroup_local_block_io"
engine="$engine cl_intel_subgroup_matrix_multiply_accumulate"
case $3 in
  next | next,arl-h) echo "$engine cl_intel_subgroup_2d_block_io cl_khr_fp64" >$4 ;;
  arl-h) echo cl_intel_subgroups >$4 ;;
esac
)");
  const std::string start =
      "chmod +x ocloc && CLTILE_KERNELS= CLTILE_EMULATE_DOUBLE= PATH=.:$PATH cltile compile "
      "--operation gemm --type half,double --emit-source out --target ";
  const auto programs_for = [&](const std::string& target) {
    output_of(start + target);
    return folder.read("out/programs.json");
  };
  EXPECT_THAT(programs_for("next"),
              testing::AllOf(HasSubstr("gemm_engine_2d"), testing::Not(HasSubstr("EMULATED=1"))));
  EXPECT_THAT(programs_for("arl-h"),
              testing::AllOf(testing::Not(HasSubstr("gemm_engine")), HasSubstr("EMULATED=1")));
  expect_failure(start + "abacus", 2, "no ocloc in PATH lists an Intel GPU named \"abacus\"");
  expect_failure(start + "next,arl-h", 2, "names several GPUs");
  EXPECT_THAT(folder.names(), testing::UnorderedElementsAre("x.csv", "ocloc", "out"));
}

TEST_F(Compile, AnAbsentGpuGetsTheProgramsThatItsDriverWillAskFor) {
  // As Intel's driver describes an 80-unit Iris Xe.
  const FormatClaims full{
      .supported = true, .denormals = true, .fused_multiply_add = true, .vector_width = 1};
  const DeviceFacts facts{.name = "Intel(R) Iris(R) Xe Graphics",
                          .platform = "Intel(R) OpenCL HD Graphics",
                          .driver = "22.43",
                          .version = "OpenCL 3.0 NEO",
                          .kind = DeviceKind::gpu,
                          .vendor = Vendor::intel,
                          .compute_units = 80,
                          .clock_mhz = 1100,
                          .max_group_size = 512,
                          .local_memory = 65536,
                          .global_memory = 6ULL << 30,
                          .max_allocation = 3ULL << 30,
                          .shares_host_memory = true,
                          .fp16 = full,
                          .fp32 = full,
                          .fp64 = {},
                          .intel_subgroups = true,
                          .subgroup_sizes = {8, 16, 32}};
  output_of(
      "CLTILE_KERNELS= CLTILE_FLUSH_DENORMALS= cltile compile --target tgllp --emit-source out");
  std::set<std::string> planned;
  for (const auto& program : nlohmann::json::parse(folder.read("out/programs.json"))) {
    planned.insert(program["kernel"].get<std::string>() + program["options"].get<std::string>());
  }
  for (const auto& kernel :
       ops::kernels_for(plan::make_target(facts), ops::operation_names(), all_types)) {
    EXPECT_THAT(planned, testing::Contains(testing::StartsWith(std::string(kernel.name()) +
                                                               kernel.build_options())));
  }
}

TEST_F(Compile, AFailedBuildShowsItsLogAndKeepsTheOldBundle) {
  folder.write("bundle", "old");
  expect_failure(compile + "--options=-cl-no-such-option -o bundle", 1, "failed to build");
  EXPECT_EQ(folder.read("bundle"), "old");
}

TEST_F(Compile, EmitsSourcesThatStandAlone) {
  output_of(compile + "--target skl --options='-g  -DMY_MARK=1' --emit-source out");
  const auto programs = nlohmann::json::parse(folder.read("out/programs.json"));
  ASSERT_FALSE(programs.empty());
  for (const auto& program : programs) {
    const std::string source = folder.read("out/" + program["file"].get<std::string>());
    EXPECT_THAT(source, HasSubstr("KERNEL " + program["kernel"].get<std::string>() + '('));
    EXPECT_THAT(source, testing::Not(HasSubstr("#include \"")));
    EXPECT_THAT(program["options"].get<std::string>(), testing::EndsWith(" -g -DMY_MARK=1"));
  }
}

TEST_F(Compile, RefusesOptionsThatWouldBreakTheArithmetic) {
  for (const std::string option :
       {"-cl-fast-relaxed-math", "-cl-mad-enable", "-cl-finite-math-only", "-cl-no-signed-zeros",
        "-cl-unsafe-math-optimizations", "-cl-single-precision-constant", "-cl-denorms-are-zero",
        "-ffp-contract=fast", "-Ofast", "-DPRECISION=32", "-Dfma=mad", "-UFMA", "-Xclang", "-D",
        "@file", "-cl-x;ls"}) {
    expect_failure(fmt::format("{} -o bundle --options='-g {}'", compile, option), 2,
                   option + " is refused");
  }
  EXPECT_THAT(folder.names(), testing::ElementsAre("x.csv"));
}

TEST_F(Compile, RefusesBadUsageBeforeBuildingAnything) {
  expect_failure(compile, 2, "needs -o BUNDLE");
  expect_failure(compile + "-o nowhere/bundle", 2, "nowhere/bundle");
  expect_failure(compile + "-o bundle --target abacus", 2, "abacus");
  expect_failure("cltile compile -o bundle --operation gemv", 2, "\"gemv\" is not an operation");
  expect_failure("PATH=${PATH%%:*} " + compile + "-o bundle --target skl", 1,
                 "needs Intel's ocloc");
  EXPECT_THAT(folder.names(), testing::ElementsAre("x.csv"));
}

TEST_F(Compile, SlowEveryOperationFromDeviceBinaries) { expect_every_operation_works("", ""); }

TEST_F(Compile, SlowEveryOperationFromSpirv) {
  if (!can_run_spirv()) GTEST_SKIP() << "needs llvm-spirv-15 and Intel's CPU runtime";
  expect_every_operation_works(on_intel(), "--spirv");
}

}  // namespace
}  // namespace cltile::test
