// One device's driver, as a maker of programs.
#pragma once

#include <cltile/device.hpp>
#include <cltile/error.hpp>
#include <string>
#include <string_view>

#include "host/plan/launch.hpp"
#include "host/runtime/devices.hpp"
#include "host/runtime/opencl.hpp"

namespace cltile::runtime {

/// PoCL makes a kernel's machine code when it is launched, and a binary holds only what has been
/// made by the time it is asked for.
inline bool compiles_at_launch(const DeviceFacts& facts) { return facts.platform == pocl_platform; }

/// PoCL holds one lock around its compiler, and other drivers are untried.
inline bool builds_side_by_side(const DeviceFacts& facts) {
  return facts.platform.starts_with("Intel(R) OpenCL");
}

/// Without this option, some drivers print a count of warnings to standard error.
inline constexpr std::string_view without_warnings = "-w";

/// Runs `body`, which builds or first runs the kernels of `suspects`. A `Refusal` by the driver may
/// be a passing shortage, but a second one is their fault, and becomes a BuildError.
template <class Refusal, class Body>
auto blaming_kernels(std::string_view suspects, const Body& body) {
  for (bool is_last = false;; is_last = true) {
    try {
      return translating_errors(body);
    } catch (const BuildError&) {
      throw;
    } catch (const Refusal& refusal) {
      if (is_last)
        throw BuildError("the driver refused " + std::string(suspects) + ": " + refusal.what());
    }
  }
}

struct BuiltKernel {
  cl::Kernel kernel;
  plan::Count max_group_size;  ///< can be less than the device's, for a kernel with many registers
  std::string_view origin = "compiled";  ///< for the log
  /// Intel's CPU runtime cannot name a kernel's program once its last handle is released.
  cl::Program program{};
};

class Compiler {
 public:
  Compiler(cl::Context context, cl::Device device)
      : context_(std::move(context)), device_(std::move(device)) {}

  /// `options` are added to the kernel's own. These throw BuildError, with the driver's log.
  BuiltKernel from_source(const plan::KernelSpec& spec, const std::string& source,
                          std::string_view options) const;
  BuiltKernel from_binary(const plan::KernelSpec& spec, std::string_view binary,
                          std::string_view options) const;
  BuiltKernel from_spirv(const plan::KernelSpec& spec, std::string_view module,
                         std::string_view options) const;

  bool builds_an_empty_program() const;
  bool loads_spirv() const { return spirv_loader() != nullptr; }
  std::string binary_of(const cl::Kernel& kernel) const;
  std::string log_of(const cl::Kernel& kernel) const;

 private:
  using SpirvLoader = cl_program(CL_API_CALL*)(cl_context, const void*, std::size_t, cl_int*);

  SpirvLoader spirv_loader() const;
  BuiltKernel build(const cl::Program& program, const plan::KernelSpec& spec,
                    std::string_view options) const;

  cl::Context context_;
  cl::Device device_;
};

}  // namespace cltile::runtime
