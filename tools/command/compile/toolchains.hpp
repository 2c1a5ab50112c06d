// The compilers that can fill a bundle.
#pragma once

#include <cltile/device.hpp>
#include <functional>
#include <optional>
#include <string>

#include "host/runtime/bundle.hpp"

namespace cltile::command {

struct CompiledProgram {
  std::string bytes{};
  std::string log{};
  plan::Count max_group_size = 0;  ///< as planned, where no device can say
};

struct Toolchain {
  runtime::ProgramFormat format;
  std::string target;
  bool is_parallel;  ///< whether several threads may call `compile` at once, and gain by it
  /// Takes options to add to the kernel's own. Throws BuildError, with the log.
  std::function<CompiledProgram(const plan::KernelSpec& kernel, const std::string& options)>
      compile;
};

Toolchain driver_toolchain(const Device& device);
/// These two throw Unsupported, naming what to install.
Toolchain ocloc_toolchain(const std::string& gpu);
Toolchain spirv_toolchain(const DeviceFacts& planned_for);

/// Whether `name` is one of ocloc's that needs no ocloc to be known.
bool is_recorded_intel_gpu(const std::string& name);
/// The facts to plan with, if `name` is recorded or the installed ocloc knows it.
/// Throws InvalidArgument for one of ocloc's lists or ranges.
std::optional<DeviceFacts> intel_gpu_named(const std::string& name);

}  // namespace cltile::command
