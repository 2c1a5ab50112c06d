#include "host/runtime/compiler.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>

namespace cltile::runtime {
namespace {

void check_accepted(cl_int code, const char* function, const plan::KernelSpec& spec) {
  if (code == CL_INVALID_BINARY || code == CL_INVALID_VALUE) {
    throw BuildError(fmt::format("the driver refused the program of {}", spec.file()));
  }
  check(code, function);
}

}  // namespace

BuiltKernel Compiler::from_source(const plan::KernelSpec& spec, const std::string& source,
                                  std::string_view options) const {
  return build(cl::Program(context_, source), spec, options);
}

BuiltKernel Compiler::from_binary(const plan::KernelSpec& spec, std::string_view binary,
                                  std::string_view options) const {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  cl_int code = CL_SUCCESS;
  const cl::Program program(
      clCreateProgramWithBinary(context_.get(), 1, &device_(), &size, &bytes, nullptr, &code));
  check_accepted(code, "clCreateProgramWithBinary", spec);
  return build(program, spec, options);
}

BuiltKernel Compiler::from_spirv(const plan::KernelSpec& spec, std::string_view module,
                                 std::string_view options) const {
  cl_int code = CL_SUCCESS;
  const cl::Program program(spirv_loader()(context_.get(), module.data(), module.size(), &code));
  check_accepted(code, "clCreateProgramWithILKHR", spec);
  return build(program, spec, options);
}

bool Compiler::builds_an_empty_program() const {
  const cl::Program program(context_, "__kernel void empty(int unused) {}");
  return clBuildProgram(program.get(), 1, &device_(), "", nullptr, nullptr) == CL_SUCCESS;
}

// Through the extension, so that the library needs no symbol newer than OpenCL 1.2.
Compiler::SpirvLoader Compiler::spirv_loader() const {
  if (device_.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_il_program") == std::string::npos) {
    return nullptr;
  }
  return reinterpret_cast<SpirvLoader>(clGetExtensionFunctionAddressForPlatform(
      cl::Platform(device_.getInfo<CL_DEVICE_PLATFORM>())(), "clCreateProgramWithILKHR"));
}

// Apple's and Arm's drivers compile when the kernel is made, and a compiler that gives up may say
// anything, even that memory ran out.
BuiltKernel Compiler::build(const cl::Program& program, const plan::KernelSpec& spec,
                            std::string_view options) const {
  const std::string all = fmt::format("{} {}", spec.build_options(), options);
  return blaming_kernels<Error>(spec.file(), [&] {
    const cl_int code = clBuildProgram(program.get(), 1, &device_(), all.c_str(), nullptr, nullptr);
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS) {
      throw BuildError(fmt::format("{} failed to build with \"{}\":\n{}", spec.file(), all,
                                   program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
    }
    check_accepted(code, "clBuildProgram", spec);
    const cl::Kernel kernel(program, std::string(spec.name()).c_str());
    const auto limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
    return BuiltKernel{
        .kernel = kernel, .max_group_size = static_cast<plan::Count>(limit), .program = program};
  });
}

// The context's other devices, for which nothing was built, have empty binaries.
std::string Compiler::binary_of(const cl::Kernel& kernel) const {
  for (const auto& binary : kernel.getInfo<CL_KERNEL_PROGRAM>().getInfo<CL_PROGRAM_BINARIES>()) {
    if (!binary.empty()) return {binary.begin(), binary.end()};
  }
  throw Unsupported(fmt::format("{} gives no program binaries", device_.getInfo<CL_DEVICE_NAME>()));
}

std::string Compiler::log_of(const cl::Kernel& kernel) const {
  return kernel.getInfo<CL_KERNEL_PROGRAM>().getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_);
}

}  // namespace cltile::runtime
