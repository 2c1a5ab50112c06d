// Facts of GPUs that are not present, to test their plans and to compile for them.
//
// Only the compute units, clock and work-group limit of Iris Pro 5200, UHD 630 and Mali-G52 are
// from public clinfo reports (UHD 630's from a Comet Lake part with the same 24 units). Adreno
// 650's units and clock are too, and those of Iris Xe on Mesa follow from that driver's source.
// Every other value is an estimate of what the driver reports for that model.
#pragma once

#include <array>
#include <cltile/device.hpp>
#include <string_view>
#include <vector>

namespace cltile::plan {

struct RecordedGpu {
  std::string_view name;
  std::string_view compiler_target;  ///< of ocloc or ptxas, where one has this model or its like
  Vendor vendor;
  unsigned compute_units, clock_mhz, max_group_size, local_kibibytes;
  unsigned smallest_subgroup;  ///< of Intel's sizes, which go up to 32; zero for none
  double float_gflops;         ///< the peak rate
  double double_share;         ///< of that rate; zero without fp64
  std::string_view platform{};

  DeviceFacts facts() const {
    DeviceFacts facts;
    facts.name = name;
    facts.platform = platform;
    facts.kind = DeviceKind::gpu;
    facts.vendor = vendor;
    facts.compute_units = compute_units;
    facts.clock_mhz = clock_mhz;
    facts.max_group_size = max_group_size;
    facts.local_memory = local_kibibytes * 1024;
    facts.max_allocation = std::uint64_t{2} << 30;
    facts.global_memory = 2 * facts.max_allocation;
    facts.fp32 = {.supported = true, .fused_multiply_add = true, .vector_width = 1};
    // Intel's own driver reports both for every GPU that it serves.
    facts.fp32.denormals = smallest_subgroup > 0;
    if (smallest_subgroup > 0) facts.fp16 = facts.fp32;
    if (double_share > 0) facts.fp64 = {true, true, true, 1};  // all required of double
    facts.intel_subgroups = smallest_subgroup > 0;
    for (unsigned size = smallest_subgroup; size > 0 && size <= 32; size *= 2) {
      facts.subgroup_sizes.push_back(size);
    }
    return facts;
  }
};

// Haswell's drivers cannot fix a sub-group size, so it takes the local-tile kernels.
inline constexpr std::array<RecordedGpu, 12> recorded_gpus{{
    {"Iris Pro 5200", "", Vendor::intel, 40, 1200, 512, 64, 0, 768, 0},
    {"UHD 630", "skl", Vendor::intel, 24, 1150, 256, 64, 8, 442, 1. / 4},
    {"Iris Xe", "tgllp", Vendor::intel, 96, 1300, 512, 64, 8, 1997, 0},
    {"Arc A770", "dg2", Vendor::intel, 512, 2400, 1024, 64, 8, 19660, 0},
    {"Meteor Lake", "", Vendor::intel, 128, 2250, 1024, 64, 8, 4608, 1. / 32},
    {"Lunar Lake", "pvc", Vendor::intel, 64, 1950, 1024, 128, 16, 3994, 1. / 16},
    {"GeForce RTX 3060", "", Vendor::nvidia, 28, 1777, 1024, 48, 0, 12740, 1. / 64},
    {"H100", "sm_90", Vendor::nvidia, 132, 1980, 1024, 48, 0, 66900, 1. / 2},
    {"Radeon RX 580", "", Vendor::amd, 36, 1340, 256, 64, 0, 6175, 1. / 16},
    {"Mali-G52", "", Vendor::arm, 2, 750, 384, 32, 0, 48, 0},
    {"Adreno 650", "", Vendor::qualcomm, 3, 1, 1024, 32, 0, 1200, 0},
    {"Iris Xe on Mesa", "", Vendor::intel, 6, 400, 1024, 64, 0, 1997, 0, "rusticl"},
}};

}  // namespace cltile::plan
