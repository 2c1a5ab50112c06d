#include "host/plan/target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cltile/error.hpp>
#include <cmath>

#include "host/plan/family.hpp"

namespace cltile::plan {
namespace {

// Intel's GPUs without SIMD8 are given SIMD32 even where that spills.
Count simd_of(const DeviceFacts& facts) {
  const bool is_intel_gpu = facts.kind == DeviceKind::gpu && has_intel_subgroups(facts);
  return is_intel_gpu && !has_subgroup_size(facts, 8) ? 16 : 0;
}

const Family& family_for(const DeviceFacts& facts, Kernels asked) {
  if (asked == Kernels::automatic || asked == Kernels::clblast) {
    return *std::ranges::find_if(families(), [&](const Family& family) {
      return family.is_meant_for(facts) && family.obstacle(facts).empty();
    });
  }
  const Family& forced = family_of(asked);
  if (const std::string obstacle = forced.obstacle(facts); !obstacle.empty()) {
    throw Unsupported(fmt::format("the {} kernels need {}", forced.name, obstacle));
  }
  return forced;
}

}  // namespace

bool Target::is_cpu() const { return family_of(family).planners == Planners::cpu; }

const FormatClaims& Target::arithmetic(Type type) const {
  return hardware_type(type) == Type::float64 ? facts->fp64 : facts->fp32;
}

bool Target::keeps_denormals(Type type) const {
  return emulates(type) || (arithmetic(type).denormals && !flush_denormals);
}

Count Target::planes(Type type) const {
  const Count per_part = !emulates(type) ? 1 : plain_pairs ? 2 : 3;
  return is_complex(type) ? 2 * per_part : per_part;
}

Count Target::emulation(Type type) const { return !emulates(type) ? 0 : plain_pairs ? 2 : 1; }

Count Target::vector_width(Type type) const {
  // Every CPU with an OpenCL runtime has vectors of at least 16 bytes.
  const auto narrowest = static_cast<unsigned>(16 / real_bytes(type));
  return pick(std::bit_floor(std::clamp(arithmetic(type).vector_width, narrowest, 16U)), 1U);
}

Count Target::vector_registers() const {
  const bool avx512 = facts->fp32.vector_width >= 16;
  const bool neon = facts->vendor == Vendor::arm || facts->vendor == Vendor::apple;
  return avx512 || neon ? 32 : 16;
}

Count Target::group_size(Count wanted) const {
  return floor_power_of_two(std::clamp<Count>(wanted, 1, max_group_size));
}

void Target::require_loops(std::string_view operation, Count side, double turns_per_row) const {
  const Count largest =
      static_cast<Count>(std::ceil(static_cast<double>(loop_limit) / turns_per_row));
  if (loop_limit == 0 || side <= largest) return;
  throw Unsupported(fmt::format(
      "{}: {} stops a work-item's loops after {} turns, so a side may be at most {}, not {}. "
      "Choose another device",
      operation, facts->name, loop_limit, largest, side));
}

// Mesa's llvmpipe counts the turns of all of a work-item's loops, and then leaves them in silence.
Count loop_limit_of(const DeviceFacts& facts) {
  return facts.name.starts_with("llvmpipe") ? 65535 : 0;
}

bool has_intel_subgroups(const DeviceFacts& facts) {
  return facts.intel_subgroups && (has_subgroup_size(facts, 8) || has_subgroup_size(facts, 16));
}

bool has_subgroup_size(const DeviceFacts& facts, Count size) {
  return std::ranges::count(facts.subgroup_sizes, size) > 0;
}

Count narrowest_subgroup(const DeviceFacts& facts) { return has_subgroup_size(facts, 8) ? 8 : 16; }

// No query tells. It came with Arc, as did work-groups of 1024.
bool has_large_register_file(const DeviceFacts& facts) {
  return facts.kind == DeviceKind::gpu && has_intel_subgroups(facts) &&
         facts.max_group_size >= 1024;
}

bool has_word(std::string_view list, std::string_view word) {
  return fmt::format(" {} ", list).find(fmt::format(" {} ", word)) != std::string::npos;
}

// The engine's kernels also read blocks of halves from local memory.
void note_engine_extensions(DeviceFacts& facts, std::string_view extensions) {
  const auto has = [&](std::string_view name) { return has_word(extensions, name); };
  facts.matrix_engine = has("cl_intel_subgroup_matrix_multiply_accumulate") &&
                        has("cl_intel_subgroup_local_block_io") && has("cl_intel_subgroups_short");
  facts.block_io_2d = has("cl_intel_subgroup_2d_block_io");
}

// Intel's GPUs before Xe-HPC, which are those with SIMD8, address a buffer in 32 bits. Their driver
// makes a larger one only for an application that asks to pass the limit that it reports.
bool needs_large_buffer_option(const DeviceFacts& facts, std::uint64_t buffer_bytes) {
  constexpr std::uint64_t reach = (std::uint64_t{4} << 30) - 8192;  // the driver may pad a buffer
  return buffer_bytes > std::min(reach, facts.max_allocation) && facts.vendor == Vendor::intel &&
         facts.kind == DeviceKind::gpu && has_subgroup_size(facts, 8);
}

Target make_target(const DeviceFacts& facts, const ContextOptions& options, const Tuning* tuning) {
  return {.facts = &facts,
          .family = family_for(facts, options.kernels).id,
          .max_group_size = static_cast<Count>(facts.max_group_size),
          .loop_limit = loop_limit_of(facts),
          .simd = simd_of(facts),
          .emulate_double = options.emulate_double || !facts.fp64.supported,
          .flush_denormals = options.flush_denormals,
          .tuning = tuning};
}

}  // namespace cltile::plan
