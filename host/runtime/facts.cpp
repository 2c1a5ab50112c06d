// Asks a device for its facts.
#include <cltile/device.hpp>

#include "host/plan/target.hpp"
#include "host/runtime/opencl.hpp"
#include "host/runtime/text.hpp"

namespace cltile {
namespace {

// From cl_intel_required_subgroup_size, which older headers lack.
constexpr cl_device_info intel_subgroup_sizes = 0x4108;

// By name, because PoCL gives Intel's numeric ID to other makers' CPUs.
Vendor vendor_named(std::string_view name) {
  constexpr std::pair<std::string_view, Vendor> vendors[] = {
      {"intel", Vendor::intel}, {"nvidia", Vendor::nvidia},     {"advanced micro", Vendor::amd},
      {"amd", Vendor::amd},     {"qualcomm", Vendor::qualcomm}, {"apple", Vendor::apple},
      {"arm", Vendor::arm}};
  for (const auto& [text, vendor] : vendors) {
    if (runtime::contains_ignoring_case(name, text)) return vendor;
  }
  return Vendor::other;
}

DeviceKind kind_of(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceKind::gpu;
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu : DeviceKind::other;
}

FormatClaims claims_for(const cl::Device& device, cl_device_info config_query,
                        cl_device_info width_query) {
  cl_device_fp_config config = 0;
  cl_uint width = 0;
  device.getInfo(config_query, &config);
  device.getInfo(width_query, &width);
  return {.supported = true,
          .denormals = (config & CL_FP_DENORM) != 0,
          .fused_multiply_add = (config & CL_FP_FMA) != 0,
          .vector_width = width};
}

DeviceFacts facts_of(const cl::Device& device) {
  std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  extensions.erase(extensions.find_last_not_of('\0') + 1);  // Wine pads the list
  const auto has = [&](std::string_view name) { return plan::has_word(extensions, name); };
  cl_bool unified = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);

  DeviceFacts facts;
  facts.name = device.getInfo<CL_DEVICE_NAME>();
  facts.platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>();
  facts.driver = device.getInfo<CL_DRIVER_VERSION>();
  facts.version = device.getInfo<CL_DEVICE_VERSION>();
  facts.kind = kind_of(device.getInfo<CL_DEVICE_TYPE>());
  facts.vendor = vendor_named(device.getInfo<CL_DEVICE_VENDOR>());
  facts.compute_units = std::max(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U);
  facts.clock_mhz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
  facts.max_group_size = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                  device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0));
  facts.local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  facts.global_memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  facts.max_allocation = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  facts.address_bits = device.getInfo<CL_DEVICE_ADDRESS_BITS>();
  facts.shares_host_memory = unified == CL_TRUE;
  facts.fp32 = claims_for(device, CL_DEVICE_SINGLE_FP_CONFIG, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  if (has("cl_khr_fp64")) {
    facts.fp64 =
        claims_for(device, CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE);
  }
  if (has("cl_khr_fp16")) {
    facts.fp16 = claims_for(device, CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF);
  }
  facts.intel_subgroups = has("cl_intel_subgroups");
  plan::note_engine_extensions(facts, extensions);
  if (has("cl_intel_required_subgroup_size")) {
    std::vector<std::size_t> sizes;
    device.getInfo(intel_subgroup_sizes, &sizes);
    for (const std::size_t size : sizes)
      facts.subgroup_sizes.push_back(static_cast<unsigned>(size));
  }
  return facts;
}

}  // namespace

DeviceFacts query_facts(Handle<cl_device_id> device) {
  return runtime::translating_errors([&] { return facts_of(cl::Device(device.get(), true)); });
}

std::string_view name_of(DeviceKind kind) {
  constexpr std::string_view names[] = {"GPU", "CPU", "other"};
  return names[static_cast<int>(kind)];
}

std::string_view name_of(Vendor vendor) {
  constexpr std::string_view names[] = {"other", "Intel", "NVIDIA",  "AMD",
                                        "Arm",   "Apple", "Qualcomm"};
  return names[static_cast<int>(vendor)];
}

}  // namespace cltile
