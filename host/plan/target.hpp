// A device as planners see it: its facts, and the options that bear on kernels.
#pragma once

#include <cltile/context.hpp>
#include <cltile/device.hpp>

#include "host/plan/elements.hpp"
#include "host/plan/numbers.hpp"

namespace cltile::plan {

struct Tuning;

/// Cheap to copy. It borrows the facts and the tuning.
struct Target {
  const DeviceFacts* facts = nullptr;
  Kernels family = Kernels::cpu;  ///< one of `families`
  Count max_group_size = 1;       ///< lowered when a built kernel allows less than the device
  /// The most turns that all of a work-item's loops may take together. Zero for any number.
  Count loop_limit = 0;
  /// The lanes that every kernel is compiled for. Zero leaves them to the compiler.
  Count simd = 0;
  bool emulate_double = false;
  bool flush_denormals = false;
  /// Emulated double's buffers hold pairs of floats: the inside of a large emulated product.
  bool plain_pairs = false;
  /// Floats compute in double: the inside of a product that is rounded only once.
  bool widens_float = false;
  /// The device claims a fused multiply-add, but emulated double has failed with it.
  bool avoids_fma = false;
  /// The call has a buffer that kernels reach only if they are built with `large_buffer_option`.
  bool large_buffers = false;
  const Tuning* tuning = nullptr;

  /// Of an operation's two planners, the one that the family's row names.
  template <class Planner>
  Planner pick(Planner cpu, Planner gpu) const {
    return is_cpu() ? cpu : gpu;
  }
  bool is_cpu() const;
  Count compute_units() const { return facts->compute_units; }
  bool emulates(Type type) const { return emulate_double && real_type(type) == Type::float64; }
  /// EMULATED in the kernels.
  Count emulation(Type type) const;
  /// The float or double that the hardware computes `type` with, and the claims for it.
  Type hardware_type(Type type) const {
    if (widens_float) return Type::float64;
    return emulates(type) ? Type::float32 : format_of(type).computed_in;
  }
  const FormatClaims& arithmetic(Type type) const;
  /// FMA in the kernels.
  bool uses_fma(Type type) const { return arithmetic(type).fused_multiply_add && !avoids_fma; }
  /// Whether results below the type's least normal number are sure to be kept.
  bool keeps_denormals(Type type) const;
  Count real_bytes(Type type) const { return static_cast<Count>(size_of(hardware_type(type))); }
  /// The reals in one computed element: PLANES in the kernels.
  Count planes(Type type) const;
  Count element_bytes(Type type) const { return real_bytes(type) * planes(type); }
  /// The lanes of a CPU's vector register; 1 for the other families.
  Count vector_width(Type type) const;
  Count vector_registers() const;
  /// The largest power of two that is at most `wanted` and fits a work-group.
  Count group_size(Count wanted) const;
  /// Throws Unsupported if a matrix of this side could pass the loop limit.
  void require_loops(std::string_view operation, Count side, double turns_per_row) const;
};

Count loop_limit_of(const DeviceFacts& facts);
/// At size 8 or 16.
bool has_intel_subgroups(const DeviceFacts& facts);
bool has_subgroup_size(const DeviceFacts& facts, Count size);
/// The lanes of an Intel GPU's registers: 8 or 16.
Count narrowest_subgroup(const DeviceFacts& facts);
/// Whether a kernel can ask for 256 registers a thread.
bool has_large_register_file(const DeviceFacts& facts);
inline constexpr std::string_view large_register_option = "-cl-intel-256-GRF-per-thread";

/// `list` has words with spaces between, as CL_DEVICE_EXTENSIONS does.
bool has_word(std::string_view list, std::string_view word);
/// Sets `matrix_engine` and `block_io_2d`.
void note_engine_extensions(DeviceFacts& facts, std::string_view extensions);

inline constexpr std::string_view large_buffer_option =
    "-cl-intel-greater-than-4GB-buffer-required";
bool needs_large_buffer_option(const DeviceFacts& facts, std::uint64_t buffer_bytes);

/// Throws Unsupported where the options force a family that the device cannot run.
Target make_target(const DeviceFacts& facts, const ContextOptions& options = {},
                   const Tuning* tuning = nullptr);

}  // namespace cltile::plan
