// cltile compile
#include <fmt/format.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <deque>
#include <filesystem>
#include <iostream>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "host/ops/catalogue.hpp"
#include "host/plan/family.hpp"
#include "host/runtime/compiler.hpp"
#include "host/runtime/options.hpp"
#include "host/runtime/parallel.hpp"
#include "host/runtime/paths.hpp"
#include "host/runtime/sources.hpp"
#include "host/runtime/tuning_file.hpp"
#include "tools/command/compile/build_options.hpp"
#include "tools/command/compile/recipe.hpp"
#include "tools/command/compile/toolchains.hpp"
#include "tools/command/options.hpp"
#include "tools/formats/output_file.hpp"

namespace cltile::command {
namespace {

struct CompileOptions {
  std::string old_bundle;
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

/// The kernels that a context with the recipe's options can choose on one device.
class KernelChoices {
 public:
  /// Adds the tiles of the tuning file to the recipe's.
  KernelChoices(Recipe recipe, const DeviceFacts& facts, const std::string& tuning_file)
      : recipe_(std::move(recipe)),
        operations_(recipe_.operations.begin(), recipe_.operations.end()) {
    if (operations_.empty()) operations_ = ops::operation_names();
    for (const std::string& name : recipe_.types) types_.push_back(parse_type(name));
    if (types_.empty()) types_.assign(all_types.begin(), all_types.end());
    const ContextOptions context{.kernels = recipe_.kernels,
                                 .emulate_double = recipe_.emulate_double,
                                 .flush_denormals = recipe_.flush_denormals,
                                 .tuning_file = tuning_file};
    target_ = plan::make_target(facts, context);
    plan::Tuning tuning = runtime::load_tuning(facts, context, say);
    for (const Type type : types_) {
      if (!tuning[type]) continue;
      const runtime::TuningEntry tile{
          .family = tuning.family, .type = type, .blocking = *tuning[type]};
      if (std::ranges::count(recipe_.tiles, tile) == 0) recipe_.tiles.push_back(tile);
    }
  }
  KernelChoices(const KernelChoices&) = delete;
  KernelChoices& operator=(const KernelChoices&) = delete;

  const Recipe& recipe() const { return recipe_; }

  /// With and without each tuned tile, since the bundle may travel without the tuning file.
  void build(const ops::BuildKernels& build_kernels) const {
    std::deque<plan::Tuning> tunings;
    std::vector targets{target_};
    for (const runtime::TuningEntry& tile : recipe_.tiles) {
      targets.emplace_back(target_).tuning =
          &tunings.emplace_back(runtime::tuning_for({&tile, 1}, target_));
    }
    ops::build_every_choice(targets, operations_, types_, build_kernels);
  }

 private:
  Recipe recipe_;
  std::vector<std::string_view> operations_;  // into the recipe
  std::vector<Type> types_;
  plan::Target target_;
};

/// An Intel GPU that is only named has no id.
Device device_to_compile_for(const CompileOptions& options) {
  if (options.target.empty()) return find_device(options.context.device);
  if (is_recorded_intel_gpu(options.target)) return {nullptr, *intel_gpu_named(options.target)};
  // A device that is present comes first, since ocloc also knows such words as "xe".
  try {
    return find_device(options.target);
  } catch (const Error& error) {
    if (const auto facts = intel_gpu_named(options.target)) return {nullptr, *facts};
    throw InvalidArgument(fmt::format("no ocloc in PATH lists an Intel GPU named \"{}\", and {}",
                                      options.target, error.what()));
  }
}

// A driver's upgrade changes the rest of a device's identity, and at times its platform's name.
Device device_of(const runtime::Bundle& bundle) {
  if (const auto facts = intel_gpu_named(bundle.target)) return {nullptr, *facts};
  std::optional<Device> namesake;
  for (const Device& device : devices()) {
    const std::string& name = device.facts.name;
    if (bundle.target.starts_with(fmt::format("{} ({},", name, device.facts.platform)))
      return device;
    if (bundle.target == name || bundle.target.starts_with(name + " (")) namesake = device;
  }
  if (namesake) return *namesake;
  throw InvalidArgument(
      fmt::format("it is for {}, which is not here. Name a device with --target", bundle.target));
}

struct CompileJob {
  Device device;
  Recipe recipe;
};

CompileJob job_as_given(const CompileOptions& options) {
  const ContextOptions context = runtime::with_environment(options.context);
  if (context.kernels == Kernels::clblast) {
    throw UsageError("CLBlast builds its own programs, so a bundle cannot hold them");
  }
  return {device_to_compile_for(options),
          {options.operations, options.types, context.kernels, context.emulate_double,
           context.flush_denormals}};
}

/// Also sets the options that the old bundle decides.
CompileJob job_of_old_bundle(CompileOptions& options) try {
  const runtime::Bundle old = runtime::read_bundle(runtime::path_of(options.old_bundle));
  options.spirv = old.format == runtime::ProgramFormat::spirv;
  options.build_options = checked_build_options(old.options);
  const bool is_retargeted = !options.target.empty() || !options.context.device.empty();
  const Device device = is_retargeted ? device_to_compile_for(options) : device_of(old);
  return {device, recipe_of(old, device.facts)};
} catch (const InvalidArgument& error) {
  throw InvalidArgument(fmt::format("cannot rebuild {}: {}", options.old_bundle, error.what()));
}

Toolchain toolchain_for(const CompileOptions& options, const Device& device) {
  if (options.spirv) return spirv_toolchain(device.facts);
  return device.id != nullptr ? driver_toolchain(device) : ocloc_toolchain(device.facts.name);
}

void emit_sources(const CompileOptions& options, const KernelChoices& choices) {
  const std::filesystem::path folder = runtime::path_of(options.source_folder);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw UsageError(fmt::format("cannot make {}: {}", folder.string(), error.message()));

  auto index = nlohmann::ordered_json::array();
  choices.build([&](std::span<const plan::KernelSpec> kernels) {
    std::vector<plan::Count> limits;
    for (const plan::KernelSpec& kernel : kernels) {
      std::string file(kernel.file());
      std::ranges::replace(file, '/', '-');
      formats::write_atomically((folder / runtime::path_of(file)).string(),
                                runtime::expanded_source(kernel.file()));
      const auto words = words_of(kernel.build_options() + ' ' + options.build_options);
      index.push_back({{"kernel", kernel.name()},
                       {"file", file},
                       {"options", fmt::format("{}", fmt::join(words, " "))}});
      limits.push_back(kernel.group_size());
    }
    return limits;
  });
  formats::write_atomically((folder / u8"programs.json").string(), index.dump(1) + '\n');
  say(fmt::format("wrote the sources of {} programs to {}", index.size(), folder.string()));
}

runtime::Bundle compile_bundle(const CompileOptions& options, const KernelChoices& choices,
                               const Toolchain& toolchain) {
  runtime::Bundle bundle{toolchain.format, format_recipe(choices.recipe()), toolchain.target,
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
      const std::string source = runtime::source_digest(kernels[index].file()).value_or("");
      limits[index] = program.max_group_size;
      program.log.erase(program.log.find_last_not_of(" \n") + 1);

      const std::scoped_lock lock(mutex);
      bundle.programs[name] = {source, std::move(program.bytes)};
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

ExitStatus run_compile(CompileOptions options) {
  if (options.output.empty() && options.source_folder.empty()) {
    throw UsageError("compile needs -o BUNDLE or --emit-source FOLDER");
  }
  if (options.jobs == 0) throw UsageError("--jobs must be at least 1");
  const auto [device, recipe] =
      options.old_bundle.empty() ? job_as_given(options) : job_of_old_bundle(options);
  const KernelChoices choices(
      recipe, device.facts,
      runtime::with_environment({.tuning_file = options.context.tuning_file}).tuning_file);
  if (!options.source_folder.empty()) emit_sources(options, choices);
  if (!options.output.empty()) write_bundle(options, choices, toolchain_for(options, device));
  return ExitStatus::done;
}

// Declares the options that a bundle records, and that --from therefore takes from it.
std::vector<Option> add_recorded_options(const Subcommand& command, CompileOptions& options) {
  ContextOptions& context = options.context;
  std::vector<std::string> families;
  for (const plan::Family& family : plan::families()) families.emplace_back(family.name);
  const auto set_family = [&](const std::string& name) { context.kernels = family_named(name); };
  const auto set_build_options = [&](const std::string& text) {
    options.build_options = checked_build_options(text);
  };
  return {
      command.flag("--spirv", options.spirv, "Hold SPIR-V instead of the target's binaries"),
      command.option("--operation", "NAMES", options.operations,
                     fmt::format("Of {}; all by default", fmt::join(ops::operation_names(), ", "))),
      command.option("--type", "TYPES", options.types, "Element types; all by default"),
      command
          .parsed_option("--kernels", "FAMILY", set_family, "For contexts that force this family")
          .one_of(families),
      command.flag("--emulate-double", context.emulate_double, "For contexts that emulate double"),
      command.flag("--flush-denormals", context.flush_denormals,
                   "For contexts that flush denormals"),
      command.parsed_option("--options", "TEXT", set_build_options,
                            "Further build options, as in --options=\"-g -cl-opt-disable\"")};
}

}  // namespace

void add_compile(CLI::App& app) {
  const auto options = std::make_shared<CompileOptions>();
  const Subcommand command(app, "compile", "Build kernels ahead of time, into a bundle");
  command.option("--target", "DEVICE", options->target,
                 "A device that is present, or ocloc's name for an Intel GPU, such as tgllp");
  command.option("-o,--output", "BUNDLE", options->output, "The file to write");
  const Option from = command.option("--from", "BUNDLE", options->old_bundle,
                                     "Build again what this bundle was made for, after an upgrade");
  for (const Option& recorded : add_recorded_options(command, *options)) recorded.excludes(from);
  command.device_option(options->context.device);
  command.option("--tuning", "FILE", options->context.tuning_file,
                 "For contexts with this tuning file");
  command.flag("--warnings", options->shows_warnings, "Let the build logs hold warnings too");
  command.option("--emit-source", "FOLDER", options->source_folder,
                 "Write each kernel's expanded source and its options, for another compiler");
  command.option("--jobs", "N", options->jobs, "Programs to build at once");
  command.example("Build float gemm for a Tiger Lake GPU that is not in this machine",
                  "--target tgllp --operation gemm --type float -o gemm.bundle");
  command.run([options] { return run_compile(*options); });
}

}  // namespace cltile::command
