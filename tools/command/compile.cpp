// cltile compile
#include <fmt/format.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <filesystem>
#include <iostream>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "host/ops/choices.hpp"
#include "host/runtime/compiler.hpp"
#include "host/runtime/options.hpp"
#include "host/runtime/parallel.hpp"
#include "host/runtime/sources.hpp"
#include "host/runtime/tuning_file.hpp"
#include "tools/command/compile/build_options.hpp"
#include "tools/command/compile/toolchains.hpp"
#include "tools/command/options.hpp"
#include "tools/formats/output_file.hpp"

namespace cltile::command {
namespace {

struct CompileOptions {
  std::string target;
  bool spirv = false;
  std::vector<std::string> operations;
  std::vector<std::string> types;
  ContextOptions context;
  std::string build_options;
  bool shows_warnings = false;
  std::size_t jobs = std::max(std::thread::hardware_concurrency(), 1U);
  std::string output;
  std::string source_folder;
};

/// The kernels that a context with these options can choose on one device.
class KernelChoices {
 public:
  KernelChoices(const CompileOptions& options, const Device& device)
      : operations_(options.operations.begin(), options.operations.end()) {
    if (operations_.empty()) operations_ = plan::operation_names();
    for (const std::string& name : options.types) types_.push_back(parse_type(name));
    if (types_.empty()) types_.assign(all_types.begin(), all_types.end());
    const ContextOptions context = runtime::with_environment(options.context);
    if (context.kernels == Kernels::clblast) {
      throw UsageError("CLBlast builds its own programs, so a bundle cannot hold them");
    }
    target_ = plan::make_target(device.facts, context);
    tuning_ = runtime::load_tuning(device.facts, context);
  }

  /// With and without the tuning, since the bundle may travel without the tuning file.
  void build(const plan::BuildKernels& build_kernels) const {
    plan::Target tuned = target_;
    tuned.tuning = &tuning_;
    plan::build_every_choice(std::array{target_, tuned}, operations_, types_, build_kernels);
  }

 private:
  std::vector<std::string_view> operations_;
  std::vector<Type> types_;
  plan::Target target_;
  plan::Tuning tuning_;
};

/// An Intel GPU that is only named has no id.
Device device_to_compile_for(const CompileOptions& options) {
  if (const auto facts = intel_gpu_named(options.target)) return {nullptr, *facts};
  return find_device(options.target.empty() ? options.context.device : options.target);
}

Toolchain toolchain_for(const CompileOptions& options, const Device& device) {
  if (options.spirv) return spirv_toolchain(device.facts);
  return device.id != nullptr ? driver_toolchain(device) : ocloc_toolchain(options.target);
}

void emit_sources(const CompileOptions& options, const KernelChoices& choices) {
  const std::filesystem::path folder = options.source_folder;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw UsageError(fmt::format("cannot make {}: {}", folder.string(), error.message()));

  auto index = nlohmann::ordered_json::array();
  choices.build([&](std::span<const plan::KernelSpec> kernels) {
    std::vector<plan::Count> limits;
    for (const plan::KernelSpec& kernel : kernels) {
      std::string file(kernel.file());
      std::ranges::replace(file, '/', '-');
      formats::write_atomically((folder / file).string(), runtime::expanded_source(kernel.file()));
      const auto words = words_of(kernel.build_options() + ' ' + options.build_options);
      index.push_back({{"kernel", kernel.name()},
                       {"file", file},
                       {"options", fmt::format("{}", fmt::join(words, " "))}});
      limits.push_back(kernel.group_size());
    }
    return limits;
  });
  formats::write_atomically((folder / "programs.json").string(), index.dump(1) + '\n');
  say(fmt::format("wrote the sources of {} programs to {}", index.size(), folder.string()));
}

runtime::Bundle compile_bundle(const CompileOptions& options, const KernelChoices& choices,
                               const Toolchain& toolchain) {
  runtime::Bundle bundle{toolchain.format, runtime::sources_digest(), toolchain.target,
                         options.build_options};
  const std::string build_options = fmt::format(
      "{} {}", options.build_options, options.shows_warnings ? "" : runtime::without_warnings);
  std::mutex mutex;
  choices.build([&](std::span<const plan::KernelSpec> kernels) {
    const std::size_t total = bundle.programs.size() + kernels.size();
    std::vector<plan::Count> limits(kernels.size());
    runtime::in_parallel(kernels.size(), toolchain.is_parallel ? options.jobs : 1, [&](auto index) {
      CompiledProgram program = toolchain.compile(kernels[index], build_options);
      const std::string name = runtime::program_name(kernels[index]);
      limits[index] = program.max_group_size;
      program.log.erase(program.log.find_last_not_of(" \n") + 1);

      const std::scoped_lock lock(mutex);
      bundle.programs[name] = std::move(program.bytes);
      std::cerr << fmt::format("[{}/{}] {}\n", bundle.programs.size(), total, name);
      if (!program.log.empty()) std::cerr << program.log << '\n';
    });
    return limits;
  });
  return bundle;
}

void write_bundle(const CompileOptions& options, const KernelChoices& choices,
                  const Toolchain& toolchain) {
  formats::OutputFile file(options.output);  // a bad path is refused before the long work
  const runtime::Bundle bundle = compile_bundle(options, choices, toolchain);
  const std::string bytes = runtime::encode_bundle(bundle);
  file.write(bytes);
  file.commit();
  say(fmt::format("wrote {} programs for {} to {} ({} bytes)", bundle.programs.size(),
                  bundle.target, file.name(), bytes.size()));
}

ExitStatus run_compile(const CompileOptions& options) {
  if (options.output.empty() && options.source_folder.empty()) {
    throw UsageError("compile needs -o BUNDLE or --emit-source FOLDER");
  }
  if (options.jobs == 0) throw UsageError("--jobs must be at least 1");
  const Device device = device_to_compile_for(options);
  const KernelChoices choices(options, device);
  if (!options.source_folder.empty()) emit_sources(options, choices);
  if (!options.output.empty()) write_bundle(options, choices, toolchain_for(options, device));
  return ExitStatus::done;
}

void add_context_options(const Subcommand& command, ContextOptions& context) {
  const auto choose_family = [&context](const std::string& name) {
    for (const Kernels family : {Kernels::cpu, Kernels::local, Kernels::subgroup}) {
      if (name == name_of(family)) context.kernels = family;
    }
  };
  command.device_option(context.device);
  command.parsed_option("--kernels", "FAMILY", choose_family, "For contexts that force this family")
      .one_of({"cpu", "local", "subgroup"});
  command.flag("--emulate-double", context.emulate_double, "For contexts that emulate double");
  command.flag("--flush-denormals", context.flush_denormals, "For contexts that flush denormals");
  command.option("--tuning", "FILE", context.tuning_file, "For contexts with this tuning file");
}

}  // namespace

void add_compile(CLI::App& app) {
  const auto options = std::make_shared<CompileOptions>();
  const Subcommand command(app, "compile", "Build kernels ahead of time, into a bundle");
  command.option("--target", "DEVICE", options->target,
                 "A device that is present, or ocloc's name for an Intel GPU, such as tgllp");
  command.option("-o,--output", "BUNDLE", options->output, "The file to write");
  command.flag("--spirv", options->spirv, "Hold SPIR-V instead of the target's binaries");
  command.option("--operation", "NAMES", options->operations,
                 fmt::format("Of {}; all by default", fmt::join(plan::operation_names(), ", ")));
  command.option("--type", "TYPES", options->types, "Element types; all by default");
  add_context_options(command, options->context);
  command.parsed_option(
      "--options", "TEXT",
      [options](const std::string& text) { options->build_options = checked_build_options(text); },
      "Further build options, as in --options=\"-g -cl-opt-disable\"");
  command.flag("--warnings", options->shows_warnings, "Let the build logs hold warnings too");
  command.option("--emit-source", "FOLDER", options->source_folder,
                 "Write each kernel's expanded source and its options, for another compiler");
  command.option("--jobs", "N", options->jobs, "Programs to build at once");
  command.run([options] { return run_compile(*options); });
}

}  // namespace cltile::command
