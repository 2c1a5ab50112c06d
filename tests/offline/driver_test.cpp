// What drivers are given to build, and what users are told when they cannot.
#include <fmt/core.h>

#include <algorithm>

#include "host/ops/copy/plan.hpp"
#include "host/runtime/compiler.hpp"
#include "host/runtime/sources.hpp"
#include "tests/command/process.hpp"
#include "tests/support/device_matrix.hpp"
#include "tests/support/errors.hpp"

namespace cltile::test {
namespace {

runtime::BuiltKernel build_copy(const DeviceFacts& facts, const std::string& file,
                                const std::function<void(std::string&)>& edit = {}) {
  const Context& context = shared_context();
  const runtime::Compiler compiler(cl::Context(context.opencl_context(), true),
                                   cl::Device(context.device(), true));
  const plan::KernelSpec kernel =
      plan::copy_kernels(plan::make_target(facts), Type::float32).front();
  std::string source = runtime::expanded_source(file.empty() ? kernel.file() : file);
  if (edit) edit(source);
  return compiler.from_source(kernel, source, runtime::without_warnings);
}

TEST(BuildLog, GivesTheTrueLineAfterIncludesThatWereSkipped) {
  const std::string path = "common/arithmetic.cl";
  const std::string_view text =
      std::ranges::find(runtime::embedded_files(), path, &runtime::EmbeddedFile::path)->text;
  ASSERT_THAT(std::string(text), testing::HasSubstr("#if COMPLEX\n#include"));
  const std::string_view tail = text.substr(text.rfind("\n\n") + 2);
  const auto line = std::count(text.begin(), text.end() - std::ssize(tail), '\n') + 1;
  const auto plant = [&](std::string& source) {
    source.insert(source.find(tail), "#error here\n");
  };
  EXPECT_ERROR(build_copy(shared_context().facts(), "common/element.cl", plant), BuildError,
               fmt::format("{}:{}:", path, line));
}

TEST(GroupSize, IsStatedToEveryCompilerButQualcomms) {
  const auto stated_by = [](Vendor vendor) {
    DeviceFacts facts = shared_context().facts();
    facts.vendor = vendor;
    const cl::Device device(shared_context().device(), true);
    return build_copy(facts, "").kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(
        device)[0];
  };
  EXPECT_GT(stated_by(Vendor::arm), 0);
  EXPECT_EQ(stated_by(Vendor::qualcomm), 0);
}

using PoclCache = CommandTest;

TEST_F(PoclCache, OneThatCannotBeWrittenIsNamed) {
  if (shared_context().facts().platform != runtime::pocl_platform) GTEST_SKIP() << "needs PoCL";
  folder.write("a.csv", "1\n");
  const std::string square = " CLTILE_NO_CACHE=1 cltile --device portable gemm a.csv a.csv";
  // Not even root can make the first folder, or write in the second.
  for (const std::string start :
       {"unset POCL_CACHE_DIR XDG_CACHE_HOME; HOME=$PWD/a.csv", "POCL_CACHE_DIR=/proc/self"}) {
    const Outcome outcome = run(start + square);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::HasSubstr("Set POCL_CACHE_DIR")) << start;
  }
}

}  // namespace
}  // namespace cltile::test
