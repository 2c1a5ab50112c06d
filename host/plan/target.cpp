#include "host/plan/target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cltile/error.hpp>
#include <cmath>

namespace cltile::plan {
namespace {

bool runs_subgroup_kernels(const DeviceFacts& facts) {
  return facts.intel_subgroups && (has_subgroup_size(facts, 8) || has_subgroup_size(facts, 16));
}

// Mesa's llvmpipe counts the turns of all of a work-item's loops, and then leaves them in silence.
Count loop_limit_of(const DeviceFacts& facts) {
  return facts.name.starts_with("llvmpipe") ? 65535 : 0;
}

// Intel's GPUs without SIMD8 are given SIMD32 even where that spills.
Count simd_of(const DeviceFacts& facts) {
  const bool is_intel_gpu = facts.kind == DeviceKind::gpu && runs_subgroup_kernels(facts);
  return is_intel_gpu && !has_subgroup_size(facts, 8) ? 16 : 0;
}

// The cpu kernels give one work-item a core's whole share of the job.
bool runs_cpu_kernels(const DeviceFacts& facts) { return loop_limit_of(facts) == 0; }

Kernels natural_family(const DeviceFacts& facts) {
  if (facts.kind == DeviceKind::cpu && runs_cpu_kernels(facts)) return Kernels::cpu;
  return runs_subgroup_kernels(facts) ? Kernels::subgroup : Kernels::local;
}

}  // namespace

Count Target::real_bytes(Type type) const {
  return real_type(type) == Type::float64 && !emulate_double ? 8 : 4;
}

const FormatClaims& Target::arithmetic(Type type) const {
  return real_bytes(type) == 8 ? facts->fp64 : facts->fp32;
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
  if (!is_cpu()) return 1;
  // Every CPU with an OpenCL runtime has vectors of at least 16 bytes.
  const auto narrowest = static_cast<unsigned>(16 / real_bytes(type));
  return std::bit_floor(std::clamp(arithmetic(type).vector_width, narrowest, 16U));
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

bool has_subgroup_size(const DeviceFacts& facts, Count size) {
  return std::ranges::count(facts.subgroup_sizes, size) > 0;
}

Target make_target(const DeviceFacts& facts, const ContextOptions& options, const Tuning* tuning) {
  if (options.kernels == Kernels::subgroup && !runs_subgroup_kernels(facts)) {
    throw Unsupported("the subgroup kernels need cl_intel_subgroups at size 8 or 16, which " +
                      facts.name + " lacks");
  }
  if (options.kernels == Kernels::cpu && !runs_cpu_kernels(facts)) {
    throw Unsupported("the cpu kernels need long loops, which " + facts.name + " cuts short");
  }
  const bool forced = options.kernels != Kernels::automatic && options.kernels != Kernels::clblast;
  return {.facts = &facts,
          .family = forced ? options.kernels : natural_family(facts),
          .max_group_size = static_cast<Count>(facts.max_group_size),
          .loop_limit = loop_limit_of(facts),
          .simd = simd_of(facts),
          .emulate_double = options.emulate_double || !facts.fp64.supported,
          .flush_denormals = options.flush_denormals,
          .tuning = tuning};
}

}  // namespace cltile::plan
