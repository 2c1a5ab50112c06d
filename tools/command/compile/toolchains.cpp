#include "tools/command/compile/toolchains.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cltile/error.hpp>

#include "host/plan/recorded_gpus.hpp"
#include "host/runtime/compiler.hpp"
#include "host/runtime/paths.hpp"
#include "host/runtime/sources.hpp"
#include "tools/command/compile/build_options.hpp"
#include "tools/command/process.hpp"
#include "tools/formats/output_file.hpp"

namespace cltile::command {
namespace {

using runtime::ProgramFormat;
using ToolWords = std::vector<std::string>;

// From version 23 on, ocloc adds ".bin" to a name, unless it has this ending.
constexpr const char* tool_output = "program.out";

// Runs the commands in turn. They make that file from "kernel.cl".
CompiledProgram compile_with_tools(const plan::KernelSpec& kernel, const WorkFolder& folder,
                                   const std::vector<ToolWords>& commands) {
  formats::write_atomically(folder.path("kernel.cl"), runtime::expanded_source(kernel.file()));
  CompiledProgram program{.max_group_size = kernel.group_size()};
  bool succeeded = true;
  for (const ToolWords& command : commands) {
    const ToolResult result = run_tool(command, folder);
    program.log += result.output;
    succeeded = result.succeeded;
    if (!succeeded) break;
  }
  program.bytes = folder.read(tool_output);
  if (!succeeded || program.bytes.empty()) {
    throw BuildError(
        fmt::format("{} failed to build:\n{}", runtime::program_name(kernel), program.log));
  }
  return program;
}

// The translator reads only the bitcode of its own version of LLVM.
std::pair<std::string, std::string> find_spirv_tools() {
  constexpr int oldest = 14;
  constexpr int newest = 30;
  for (int version = newest; version >= oldest - 1; --version) {
    const std::string suffix = version >= oldest ? fmt::format("-{}", version) : "";
    std::pair tools{find_tool("clang" + suffix), find_tool("llvm-spirv" + suffix)};
    if (!tools.first.empty() && !tools.second.empty()) return tools;
  }
  throw Unsupported(
      "--spirv needs clang and llvm-spirv of one version in PATH, such as Debian's "
      "clang-15 and llvm-spirv-15");
}

// PoCL compiles each kind of launch apart, and puts only one kind per group size in a binary.
void ask_pocl_for_machine_code(const plan::KernelSpec& kernel) {
  set_variable("POCL_BINARY_SPECIALIZE_WG",
               fmt::format("{}-1-1-goffs0-smallgrid", kernel.group_size()));
}

// Empty where ocloc does not know the target, or is too old to tell.
std::string extensions_in_ocloc(const std::string& ocloc, const std::string& target) {
  constexpr const char* query = "CL_DEVICE_EXTENSIONS";  // and the file that it writes
  const WorkFolder folder;
  run_tool({std::filesystem::absolute(runtime::path_of(ocloc)).string(), "query", "-device", target,
            query},
           folder, StartIn::work_folder);
  return fmt::format("{}", fmt::join(words_of(folder.read(query)), " "));
}

// Compiles "kernel.cl". Given SPIR-V too, another GPU's driver would compile that, in spite of
// no_compile.
ToolWords ocloc_command(const std::string& ocloc, const std::string& gpu,
                        const WorkFolder& folder) {
  return {ocloc,
          "compile",
          "-file",
          folder.path("kernel.cl"),
          "-device",
          gpu,
          "-out_dir",
          folder.path(),
          "-output",
          tool_output,
          "-output_no_suffix",
          "-exclude_ir"};
}

// No version of ocloc knows every recorded GPU, and version 22 cannot be asked which it knows.
void require_ocloc_to_know(const std::string& ocloc, const std::string& gpu) {
  const WorkFolder folder;
  formats::write_atomically(folder.path("kernel.cl"), "__kernel void empty() {}\n");
  const ToolResult result = run_tool(ocloc_command(ocloc, gpu, folder), folder);
  if (result.succeeded) return;
  throw Unsupported(fmt::format(
      "{} cannot compile for {}. Version 22 of ocloc knows the GPUs up to Arc A, and current "
      "versions those from Tiger Lake on. It says:\n{}",
      ocloc, gpu, result.output));
}

// Of the GPUs that have no recorded name, those with SIMD16 have 2D block reads, and those before
// Arc lack buffers with properties.
const plan::RecordedGpu& gpu_with(std::string_view extensions) {
  const bool is_wide = plan::has_word(extensions, "cl_intel_subgroup_2d_block_io");
  const bool is_recent = plan::has_word(extensions, "cl_intel_create_buffer_with_properties");
  return *plan::gpu_for_compiler_target(is_wide ? "lnl-m" : is_recent ? "mtl-h" : "tgllp");
}

}  // namespace

Toolchain driver_toolchain(const Device& device) {
  const cl::Device handle(device.id, true);
  const runtime::Compiler compiler(runtime::translating_errors([&] { return cl::Context(handle); }),
                                   handle);
  const bool is_pocl = runtime::compiles_at_launch(device.facts);
  const auto compile = [=](const plan::KernelSpec& kernel, const std::string& options) {
    if (is_pocl) ask_pocl_for_machine_code(kernel);
    return runtime::translating_errors([&] {
      const runtime::BuiltKernel built =
          compiler.from_source(kernel, runtime::expanded_source(kernel.file()), options);
      return CompiledProgram{compiler.binary_of(built.kernel), compiler.log_of(built.kernel),
                             built.max_group_size};
    });
  };
  return {ProgramFormat::device, runtime::identity_of(device.facts), !is_pocl, compile};
}

Toolchain ocloc_toolchain(const std::string& gpu) {
  const std::string ocloc = find_tool("ocloc");
  if (ocloc.empty()) {
    throw Unsupported(
        fmt::format("--target {} needs Intel's ocloc in PATH (Debian: intel-opencl-icd)", gpu));
  }
  require_ocloc_to_know(ocloc, gpu);
  const auto compile = [=](const plan::KernelSpec& kernel, const std::string& options) {
    const WorkFolder folder;
    ToolWords command = ocloc_command(ocloc, gpu, folder);
    command.insert(command.end(), {"-q", "-options", kernel.build_options() + ' ' + options});
    return compile_with_tools(kernel, folder, {command});
  };
  return {ProgramFormat::intel_gpu, gpu, true, compile};
}

Toolchain spirv_toolchain(const DeviceFacts& planned_for) {
  const auto compile = [tools = find_spirv_tools()](const plan::KernelSpec& kernel,
                                                    const std::string& options) {
    const WorkFolder folder;
    // LLVM's optimiser makes code that SPIR-V cannot express, so optimising is left to the driver.
    ToolWords clang = words_of(
        "-c -emit-llvm -target spir64 -O2 -Xclang -disable-llvm-passes -cl-no-stdinc "
        "-include opencl-c.h " +
        kernel.build_options() + ' ' + options);
    std::erase(clang, plan::large_register_option);  // which the driver gets when it loads this
    clang.insert(clang.begin(), {tools.first, folder.path("kernel.cl"), "-o", folder.path("ir")});
    return compile_with_tools(
        kernel, folder,
        {clang,
         {tools.second, folder.path("ir"), "--spirv-max-version=1.2",
          "--spirv-ext=+SPV_INTEL_subgroups", "-o", folder.path(tool_output)}});
  };
  return {ProgramFormat::spirv, planned_for.name, true, compile};
}

bool is_recorded_intel_gpu(const std::string& name) {
  const plan::RecordedGpu* gpu = plan::gpu_for_compiler_target(name);
  return gpu != nullptr && gpu->vendor == Vendor::intel;
}

std::optional<DeviceFacts> intel_gpu_named(const std::string& name) {
  const std::string ocloc = find_tool("ocloc");
  const std::string extensions = ocloc.empty() ? "" : extensions_in_ocloc(ocloc, name);
  const bool is_recorded = is_recorded_intel_gpu(name);
  if (!is_recorded && extensions.empty()) return std::nullopt;
  if (name.find_first_of(",:*") != std::string::npos) {
    throw InvalidArgument(fmt::format(
        "\"{}\" names several GPUs, which need different kernels. Make a bundle for each", name));
  }

  DeviceFacts facts =
      (is_recorded ? *plan::gpu_for_compiler_target(name) : gpu_with(extensions)).facts();
  facts.name = name;
  if (extensions.empty()) {
    // An ocloc that cannot list extensions does know pvc, but not yet its 2D block reads.
    facts.block_io_2d = facts.block_io_2d && (ocloc.empty() || !name.starts_with("pvc"));
    return facts;
  }
  if (!plan::has_word(extensions, "cl_khr_fp64")) facts.fp64 = {};
  plan::note_engine_extensions(facts, extensions);
  return facts;
}

}  // namespace cltile::command
