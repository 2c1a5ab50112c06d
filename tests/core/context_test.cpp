// Choosing a device, and options from the environment.
#include <filesystem>
#include <iostream>

#include "host/runtime/devices.hpp"
#include "host/runtime/event.hpp"
#include "host/runtime/options.hpp"
#include "tests/support/device_matrix.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scoped_variable.hpp"

namespace cltile::test {
namespace {

Device described(const char* name, const char* platform, DeviceKind kind, unsigned units,
                 bool shares_host_memory) {
  Device device;
  device.facts.name = name;
  device.facts.platform = platform;
  device.facts.kind = kind;
  device.facts.compute_units = units;
  device.facts.shares_host_memory = shares_host_memory;
  return device;
}

class DeviceChoice : public testing::Test {
 protected:
  std::string chosen(std::string_view selector) const {
    return runtime::choose_device(all, selector).facts.name;
  }

  std::vector<Device> all{described("FPGA emulator", "Intel FPGA", DeviceKind::other, 256, false),
                          described("Xeon", "PoCL", DeviceKind::cpu, 128, true),
                          described("Iris Xe", "Intel Graphics", DeviceKind::gpu, 96, true),
                          described("GTX 1050", "NVIDIA CUDA", DeviceKind::gpu, 5, false),
                          described("RTX 4090", "NVIDIA CUDA", DeviceKind::gpu, 64, false)};
};

TEST_F(DeviceChoice, PrefersACardThenAnIntegratedGpuThenACpu) {
  for (; !all.empty(); all.pop_back()) EXPECT_EQ(chosen(""), all.back().facts.name);
}

TEST_F(DeviceChoice, PrefersAnyDeviceThatRunsEveryKernel) {
  all = {described("Radeon", "Clover", DeviceKind::gpu, 36, false),
         described("llvmpipe (LLVM 15)", "rusticl", DeviceKind::cpu, 8, true),
         described("Celeron", "PoCL", DeviceKind::cpu, 2, true)};
  all[0].facts.version = "OpenCL 1.1 Mesa 22.3.6";
  EXPECT_EQ(chosen("clover"), "Radeon");
  for (; !all.empty(); all.pop_back()) EXPECT_EQ(chosen(""), all.back().facts.name);
}

TEST_F(DeviceChoice, TakesAnIndexOrPartOfANameOrPlatform) {
  EXPECT_EQ(chosen("1"), "Xeon");
  EXPECT_EQ(chosen("IRIS"), "Iris Xe");
  EXPECT_EQ(chosen("1050"), "GTX 1050");
  EXPECT_EQ(chosen("nvidia"), "RTX 4090");
}

TEST_F(DeviceChoice, ListsTheDevicesWhenNoneMatches) {
  EXPECT_REFUSED(chosen("5"), "no device matches \"5\"");
  EXPECT_REFUSED(chosen("radeon"), "\n  1: Xeon (PoCL)\n");
}

TEST(FindDevice, TheOptionComesBeforeTheVariable) {
  const ScopedVariable variable("CLTILE_DEVICE", "no such device");
  EXPECT_REFUSED(Context(), "no device matches \"no such device\"");
  EXPECT_EQ(Context({.device = "0"}).device(), devices().at(0).id);
  EXPECT_EQ(Context(shared_context().queue()).device(), shared_context().device());
}

// In a process of its own, because the loader reads its list of drivers only once.
TEST(FindDeviceDeathTest, WithNoDriverTheMessageSaysWhatToInstall) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::filesystem::path empty = std::filesystem::path(testing::TempDir()) / "cltile-no-icd";
  std::filesystem::create_directories(empty);
  const ScopedVariable vendors("OCL_ICD_VENDORS", empty.string());
  const ScopedVariable files("OCL_ICD_FILENAMES", "");
  const auto attempt = [] {
    try {
      const Context context;
    } catch (const DeviceError& error) {
      std::cerr << error.what();
      std::_Exit(devices().empty() ? 0 : 1);
    }
  };
  EXPECT_EXIT(attempt(), testing::ExitedWithCode(0), "no OpenCL device. Install .*pocl-opencl-icd");
  std::filesystem::remove(empty);
}

// On Mesa 22.3, a bare clFinish returns at once after a flush.
TEST(Finish, EdgeWaitsForCommandsThatWereFlushed) {
  const Context& context = shared_context();
  const Matrix<float> a(context, 1500, 1500);
  for (int round = 0; round < 5; ++round) {
    const Event filled = fill(context, 1.0F, a);
    ASSERT_EQ(clFlush(context.queue()), CL_SUCCESS);
    context.finish();
    EXPECT_EQ(runtime::status_of(filled), CL_COMPLETE);
  }
}

TEST(Options, AVariableFillsOnlyWhatIsLeftAtItsDefault) {
  const ScopedVariable kernels("CLTILE_KERNELS", "local");
  const ScopedVariable emulate("CLTILE_EMULATE_DOUBLE", "1");
  const Context from_environment(shared_context().queue());
  EXPECT_EQ(from_environment.kernels(), Kernels::local);
  EXPECT_TRUE(from_environment.emulates_double());
  EXPECT_EQ(runtime::with_environment({.kernels = Kernels::cpu}).kernels, Kernels::cpu);
}

TEST(Options, BadValuesAreRefusedByName) {
  EXPECT_REFUSED(runtime::with_environment({.kernels = Kernels{9}}), "9 is not a kernel family");
  const ScopedVariable verify("CLTILE_VERIFY", "yes");
  EXPECT_REFUSED(Context(), "CLTILE_VERIFY is \"yes\", but must be 0 or 1");
  const ScopedVariable kernels("CLTILE_KERNELS", "fast");
  EXPECT_REFUSED(Context(), "CLTILE_KERNELS is \"fast\", but must be cpu, local, subgroup or");
}

TEST(Options, AFamilyThatTheDeviceCannotRunIsAnError) {
  const auto forced = [] {
    return Context(shared_context().queue(), {.kernels = Kernels::subgroup});
  };
  if (shared_context().facts().intel_subgroups) {
    EXPECT_EQ(forced().kernels(), Kernels::subgroup);
  } else {
    EXPECT_ERROR(forced(), Unsupported, "the subgroup kernels need cl_intel_subgroups");
  }
}

}  // namespace
}  // namespace cltile::test
