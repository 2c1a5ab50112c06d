// Finding devices, and the facts about them that planning needs.
#pragma once

#include <cltile/handles.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cltile {

enum class DeviceKind { gpu, cpu, other };
enum class Vendor { other, intel, nvidia, amd, arm, apple, qualcomm };

/// What a device claims for one floating-point format.
struct FormatClaims {
  bool supported = false;
  bool denormals = false;
  bool fused_multiply_add = false;
  unsigned vector_width = 0;  ///< elements in a native vector
};

struct CLTILE_ABI DeviceFacts {
  std::string name;
  std::string platform;
  std::string driver;   ///< the driver's version
  std::string version;  ///< the device's OpenCL version
  DeviceKind kind = DeviceKind::other;
  Vendor vendor = Vendor::other;
  unsigned compute_units = 1;
  unsigned clock_mhz = 0;
  std::size_t max_group_size = 1;  ///< work-items in a one-dimensional work-group
  std::uint64_t local_memory = 0;  ///< sizes are in bytes
  std::uint64_t global_memory = 0;
  std::uint64_t max_allocation = 0;
  unsigned address_bits = 64;
  bool shares_host_memory = false;
  FormatClaims fp16, fp32, fp64;
  bool intel_subgroups = false;          ///< block reads and shuffles
  std::vector<unsigned> subgroup_sizes;  ///< those that a kernel may require
  bool matrix_engine = false;            ///< Intel's XMX, which multiplies halves
  bool block_io_2d = false;              ///< Intel's 2D block reads
};

struct CLTILE_ABI Device {
  cl_device_id id = nullptr;
  DeviceFacts facts;
};

/// Every device of every platform. A device's index in this list selects it.
CLTILE_API std::vector<Device> devices();

/// The device with this index or with this text in its name or platform, ignoring case.
/// An empty selector means CLTILE_DEVICE, and without that the best GPU, else a CPU.
CLTILE_API Device find_device(std::string_view selector = {});

CLTILE_API DeviceFacts query_facts(Handle<cl_device_id> device);

CLTILE_API std::string_view name_of(DeviceKind kind);
CLTILE_API std::string_view name_of(Vendor vendor);

}  // namespace cltile
