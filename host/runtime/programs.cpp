#include "host/runtime/programs.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>

#include "host/runtime/sources.hpp"

namespace cltile::runtime {

const BuiltKernel& Programs::kernel(const plan::KernelSpec& spec) {
  if (const auto known = built_.find(spec); known != built_.end()) return known->second;
  const cl::Kernel kernel(build(spec), std::string(spec.name()).c_str());
  const auto limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
  return built_.emplace(spec, BuiltKernel{kernel, static_cast<plan::Count>(limit)}).first->second;
}

cl::Program Programs::build(const plan::KernelSpec& spec) const {
  // Without -w, some drivers print a count of warnings to the application's standard error.
  const std::string options = spec.build_options() + " -w";
  std::string source = expanded_source(spec.file());
  if (edit_source) edit_source(spec, source);
  cl::Program program(context_, source);
  cl_device_id device = device_.get();
  const cl_int code = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (code == CL_BUILD_PROGRAM_FAILURE) {
    throw BuildError(fmt::format("{} failed to build with \"{}\":\n{}", spec.file(), options,
                                 program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
  }
  check(code, "clBuildProgram");
  return program;
}

}  // namespace cltile::runtime
