// Facts of GPUs that are not present, to test their plans and to compile for them.
//
// The comments in the table say where units, clocks and limits are from. Peak rates follow from
// them or are the maker's. Intel's extensions are those that its compiler lists. Every
// `double_share` is an estimate, as is the local memory of Mali-G52 and Adreno 650.
#pragma once

#include <array>
#include <cltile/device.hpp>
#include <string_view>
#include <vector>

#include "host/plan/target.hpp"

namespace cltile::plan {

enum class Engine { none, present, with_2d_reads };

struct RecordedGpu {
  std::string_view name;
  std::string_view compiler_targets;  ///< ocloc's or ptxas's names for this model and its like
  Vendor vendor;
  unsigned compute_units, clock_mhz, max_group_size, local_kibibytes;
  unsigned smallest_subgroup;  ///< of Intel's sizes, which go up to 32; zero for none
  double float_gflops;         ///< the peak rate
  double double_share;         ///< of that rate; zero without fp64
  Engine engine = Engine::none;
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
    facts.matrix_engine = engine != Engine::none;
    facts.block_io_2d = engine == Engine::with_2d_reads;
    return facts;
  }
};

inline constexpr auto recorded_gpus = std::to_array<RecordedGpu>({
    // Public reports of clinfo and its like. Haswell's drivers cannot fix a sub-group size.
    {"Iris Pro 5200", "", Vendor::intel, 40, 1200, 512, 64, 0, 768, 0},
    {"UHD 630", "bdw skl kbl cfl apl bxt glk whl aml cml", Vendor::intel, 24, 1150, 256, 64, 8, 442,
     1. / 4},
    {"Iris Xe", "tgllp rkl adl-s adl-p adl-n rpl-s rpl-p dg1", Vendor::intel, 96, 1300, 512, 64, 8,
     1997, 0},
    {"Arc A770", "dg2 acm-g10 ats-m150 dg2-g10 acm-g11 ats-m75 dg2-g11 acm-g12 dg2-g12",
     Vendor::intel, 512, 2400, 1024, 64, 8, 19660, 0, Engine::present},
    {"Arc B580", "bmg bmg-g21", Vendor::intel, 160, 2850, 1024, 128, 16, 14592, 1. / 16,
     Engine::with_2d_reads},
    {"Apple M1", "", Vendor::apple, 8, 1000, 256, 32, 0, 2048, 0},
    {"Mali-G52", "", Vendor::arm, 2, 750, 384, 32, 0, 48, 0},
    {"Adreno 650", "", Vendor::qualcomm, 3, 1, 1024, 32, 0, 1200, 0},
    // Local memory and the cap on work-groups from the driver's source, with the published units
    // and clock of a common model.
    {"Meteor Lake", "mtl-u mtl-h arl-s arl-u", Vendor::intel, 128, 2250, 1024, 64, 8, 4608,
     1. / 32},
    {"Arrow Lake-H", "arl-h", Vendor::intel, 128, 2350, 1024, 64, 8, 4813, 1. / 32,
     Engine::present},
    {"Lunar Lake", "lnl-m pvc pvc-sdv", Vendor::intel, 64, 1950, 1024, 128, 16, 3994, 1. / 16,
     Engine::with_2d_reads},
    {"Panther Lake", "ptl-u ptl-h", Vendor::intel, 96, 2500, 1024, 128, 16, 7680, 1. / 16,
     Engine::with_2d_reads},
    {"Iris Xe on Mesa", "", Vendor::intel, 6, 400, 1024, 64, 0, 1997, 0, Engine::none, "rusticl"},
    // Estimates of what the driver reports.
    {"Ice Lake", "icllp lkf ehl jsl", Vendor::intel, 64, 1100, 256, 64, 8, 1126, 0},
    {"GeForce RTX 3060", "", Vendor::nvidia, 28, 1777, 1024, 48, 0, 12740, 1. / 64},
    {"H100", "sm_90", Vendor::nvidia, 132, 1980, 1024, 48, 0, 66900, 1. / 2},
    {"Radeon RX 580", "", Vendor::amd, 36, 1340, 256, 64, 0, 6175, 1. / 16},
});

/// The GPU that has this name among its `compiler_targets`, or null.
inline const RecordedGpu* gpu_for_compiler_target(std::string_view name) {
  for (const RecordedGpu& gpu : recorded_gpus) {
    const bool is_word = !name.empty() && name.find(' ') == std::string_view::npos;
    if (is_word && has_word(gpu.compiler_targets, name)) return &gpu;
  }
  return nullptr;
}

}  // namespace cltile::plan
