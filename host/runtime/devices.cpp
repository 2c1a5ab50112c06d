// Lists and chooses devices.
#include "host/runtime/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cltile/device.hpp>
#include <cltile/error.hpp>
#include <tuple>

#include "host/plan/target.hpp"
#include "host/runtime/opencl.hpp"
#include "host/runtime/text.hpp"

namespace cltile {
namespace {

// From cl_khr_icd, which Apple's headers lack.
constexpr cl_int platform_not_found = -1001;

// The kernels are OpenCL C 1.2, which a device has from that version on. Mesa's Clover has 1.1.
bool is_too_old(const DeviceFacts& facts) {
  return facts.version.starts_with("OpenCL 1.0") || facts.version.starts_with("OpenCL 1.1");
}

// Among devices that can run every kernel: GPUs before CPUs, a card with its own memory before an
// integrated one, then the busiest.
auto merit(const Device& device) {
  const DeviceFacts& facts = device.facts;
  return std::tuple(!is_too_old(facts), plan::loop_limit_of(facts) == 0,
                    facts.kind == DeviceKind::gpu, facts.kind == DeviceKind::cpu,
                    !facts.shares_host_memory, facts.compute_units);
}

std::vector<Device> matching(const std::vector<Device>& all, std::string_view selector) {
  std::size_t index = 0;
  const char* end = selector.data() + selector.size();
  const auto number = std::from_chars(selector.data(), end, index);
  const bool is_number = number.ec == std::errc{} && number.ptr == end;
  if (is_number && index < all.size()) return {all[index]};
  // A short number is a wrong index, but a long one can be a model, as in "4090".
  if (is_number && selector.size() < 3) return {};

  std::vector<Device> matches;
  std::ranges::copy_if(all, std::back_inserter(matches), [&](const Device& device) {
    return runtime::contains_ignoring_case(device.facts.name, selector) ||
           runtime::contains_ignoring_case(device.facts.platform, selector);
  });
  return matches;
}

std::vector<cl::Platform> installed_platforms() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != platform_not_found) runtime::check(error.err(), error.what());
  }
  return platforms;
}

// PoCL always has the CPU, unless it cannot make its cache folder.
bool is_pocl_without_device(const std::vector<Device>& all) {
  const auto is_pocl = [](const cl::Platform& platform) {
    return runtime::translating_errors([&] { return platform.getInfo<CL_PLATFORM_NAME>(); }) ==
           runtime::pocl_platform;
  };
  const auto is_on_pocl = [](const Device& device) {
    return device.facts.platform == runtime::pocl_platform;
  };
  return std::ranges::none_of(all, is_on_pocl) &&
         std::ranges::any_of(installed_platforms(), is_pocl);
}

}  // namespace

std::vector<Device> devices() {
  std::vector<Device> found;
  for (const cl::Platform& platform : installed_platforms()) {
    std::vector<cl::Device> own;
    try {
      platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    } catch (const cl::Error&) {
      continue;  // a driver whose hardware is absent must not hide the others
    }
    for (const cl::Device& device : own) {
      try {
        found.push_back({device.get(), query_facts(device)});
      } catch (const DeviceError&) {
        continue;  // nor must a device that does not answer
      }
    }
  }
  return found;
}

Device runtime::choose_device(const std::vector<Device>& all, std::string_view selector,
                              const std::string& note) {
  if (all.empty() && !note.empty()) {
    throw DeviceError(CL_DEVICE_NOT_FOUND, "there is no OpenCL device. " + note);
  }
  if (all.empty()) {
    throw DeviceError(CL_DEVICE_NOT_FOUND,
                      "there is no OpenCL device. Install your GPU's OpenCL driver (on Debian and "
                      "Ubuntu: intel-opencl-icd, nvidia-opencl-icd or mesa-opencl-icd), or "
                      "pocl-opencl-icd to run on the CPU");
  }
  const std::vector<Device> candidates = selector.empty() ? all : matching(all, selector);
  if (candidates.empty()) {
    std::string message = fmt::format("no device matches \"{}\". The devices are:", selector);
    for (std::size_t index = 0; index < all.size(); ++index) {
      message +=
          fmt::format("\n  {}: {} ({})", index, all[index].facts.name, all[index].facts.platform);
    }
    throw InvalidArgument(note.empty() ? message : message + '\n' + note);
  }
  return *std::ranges::max_element(candidates, {}, merit);
}

Device find_device(std::string_view selector) {
  const std::string preset = runtime::environment("CLTILE_DEVICE");
  const std::vector<Device> all = devices();
  const std::string note =
      is_pocl_without_device(all)
          ? fmt::format("PoCL is installed, but offers no device. {}", runtime::pocl_cache_advice)
          : "";
  return runtime::choose_device(all, selector.empty() ? preset : selector, note);
}

}  // namespace cltile
