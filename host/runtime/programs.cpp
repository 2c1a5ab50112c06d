#include "host/runtime/programs.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>
#include <thread>

#include "host/runtime/bundle.hpp"
#include "host/runtime/kernel_cache.hpp"
#include "host/runtime/log.hpp"
#include "host/runtime/parallel.hpp"
#include "host/runtime/paths.hpp"
#include "host/runtime/sources.hpp"

namespace cltile::runtime {
namespace {

constexpr std::string_view how_to_rebuild = "Rebuild it with `cltile compile --from OLD -o NEW`";

// Which Intel GPU a binary from ocloc suits is left to the driver, which checks it when loading.
// It holds no SPIR-V, from which the driver would silently compile it for another.
std::string foreignness(const Bundle& bundle, const DeviceFacts& facts, const Compiler& compiler) {
  switch (bundle.format) {
    case ProgramFormat::device:
      if (bundle.target == identity_of(facts)) return "";
      return fmt::format("it is for {}, not for {}", bundle.target, identity_of(facts));
    case ProgramFormat::intel_gpu:
      if (facts.vendor == Vendor::intel && facts.kind == DeviceKind::gpu) return "";
      return fmt::format("it is for the Intel GPU {}, not for {}", bundle.target, facts.name);
    case ProgramFormat::spirv: break;
  }
  if (compiler.loads_spirv() && facts.address_bits == 64) return "";
  return fmt::format("it holds 64-bit SPIR-V, which {} does not load", facts.name);
}

// Gives the number of programs that it drops.
std::size_t drop_stale_programs(Bundle& bundle) {
  std::map<std::string, std::optional<std::string>> digests;
  return std::erase_if(bundle.programs, [&](const auto& entry) {
    const auto [known, is_new] = digests.try_emplace(std::string(file_of_program(entry.first)));
    if (is_new) known->second = source_digest(known->first);
    return known->second != entry.second.source;
  });
}

// With a cache that it cannot write to, PoCL fails every build and does not say why. That is no
// fault of the kernel, so no other family is tried.
void require_working_pocl(const Compiler& compiler) {
  if (compiler.builds_an_empty_program()) return;
  throw Unsupported(fmt::format("PoCL cannot build even an empty program. {}", pocl_cache_advice));
}

std::string name_of_bundle(const ContextOptions& options) {
  if (options.bundle.data() != nullptr) return "the bundle in memory";
  return options.bundle_file.empty() ? "" : "the bundle " + options.bundle_file;
}

}  // namespace

Programs::Programs(cl::Context context, cl::Device device, const DeviceFacts& facts,
                   const ContextOptions& options, Log& log)
    : compiler_(std::move(context), std::move(device)),
      is_pocl_(facts.platform == pocl_platform),
      builds_side_by_side_(builds_side_by_side(facts)),
      may_compile_(!options.no_compile),
      bundle_name_(name_of_bundle(options)) {
  if (!bundle_name_.empty()) open_bundle(facts, options, log);
  // A developer's cache must not hide what the bundle will lack on a user's machine.
  if (bundle_ && !may_compile_) return;
  if (const auto directory = cache_directory(options); !directory.empty()) {
    cache_ = std::make_unique<KernelCache>(directory, compiler_, facts);
  }
}

Programs::~Programs() = default;

void Programs::open_bundle(const DeviceFacts& facts, const ContextOptions& options, Log& log) {
  const std::string_view memory(reinterpret_cast<const char*>(options.bundle.data()),
                                options.bundle.size());
  try {
    bundle_ = std::make_unique<Bundle>(memory.data() != nullptr
                                           ? decode_bundle(memory)
                                           : read_bundle(path_of(options.bundle_file)));
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(fmt::format("cannot use {}: {}", bundle_name_, error.what()));
  }

  const std::size_t total = bundle_->programs.size();
  std::string trouble = foreignness(*bundle_, facts, compiler_);
  if (!trouble.empty()) {
    trouble = "foreign: " + trouble;
    bundle_->programs.clear();
  } else if (const std::size_t stale = drop_stale_programs(*bundle_); stale > 0) {
    trouble = fmt::format("stale: the source of {} of its {} programs has changed", stale, total);
  } else {
    return;
  }
  if (!may_compile_ && bundle_->programs.empty()) {
    throw InvalidArgument(fmt::format("cannot use {} with no_compile: it is {}. {}", bundle_name_,
                                      trouble, how_to_rebuild));
  }
  log.note(fmt::format("{} is {}. {}", bundle_name_, trouble, how_to_rebuild));
}

const BuiltKernel& Programs::kernel(const plan::KernelSpec& spec) {
  if (const auto known = built_.find(spec); known != built_.end()) return known->second;
  return built_.emplace(spec, obtain(spec)).first->second;
}

void Programs::prefetch(std::span<const plan::KernelSpec> specs) {
  std::vector<std::optional<BuiltKernel>> kernels(specs.size());
  in_parallel(specs.size(), std::thread::hardware_concurrency(), [&](std::size_t index) {
    try {
      if (!built_.contains(specs[index])) kernels[index] = obtain(specs[index]);
    } catch (const BuildError&) {
      // It fails again when it is asked for.
    }
  });
  for (std::size_t index = 0; index < specs.size(); ++index) {
    if (kernels[index]) built_.emplace(specs[index], *kernels[index]);
  }
}

void Programs::end_builds() {
  if (watcher_ && is_watcher_waiting_.exchange(false)) watcher_("");
}

void Programs::before_launch(cl_kernel kernel) {
  if (cache_) cache_->before_launch(kernel);
}

void Programs::after_launch(cl_kernel kernel, const Event& launch) {
  if (cache_) cache_->after_launch(kernel, launch);
}

void Programs::store_launched() {
  if (cache_) cache_->store_held(true);
}

void Programs::store_all() {
  if (cache_) cache_->store_held(false);
}

BuiltKernel Programs::obtain(const plan::KernelSpec& spec) const {
  if (!bundle_) return from_cache_or_source(spec);
  const bool suits_any_buffer =
      bundle_->options.find(plan::large_buffer_option) != std::string::npos;
  const auto program =
      bundle_->programs.find(program_name(suits_any_buffer ? spec.without_large_buffers() : spec));
  if (program == bundle_->programs.end()) return from_cache_or_source(spec);
  const std::string options = fmt::format("{} {}", bundle_->options, without_warnings);
  try {
    BuiltKernel built = bundle_->format == ProgramFormat::spirv
                            ? compiler_.from_spirv(spec, program->second.bytes, options)
                            : compiler_.from_binary(spec, program->second.bytes, options);
    built.origin = "from the bundle";
    return built;
  } catch (const BuildError& error) {
    if (!may_compile_) {
      throw BuildError(fmt::format("cannot load {} from {}, which is for {}. {}. The cause: {}",
                                   program->first, bundle_name_, bundle_->target, how_to_rebuild,
                                   error.what()));
    }
  }
  BuiltKernel built = from_cache_or_source(spec);
  built.origin = "not from the bundle, whose program the driver refused";
  return built;
}

BuiltKernel Programs::from_cache_or_source(const plan::KernelSpec& spec) const {
  std::string source = expanded_source(spec.file());
  if (edit_source_) edit_source_(spec, source);
  const std::string key = cache_ ? cache_->key_of(spec, source) : "";
  if (auto cached = cache_ ? cache_->load(key, spec) : std::nullopt) return *cached;
  if (!may_compile_ && spec != spec.without_large_buffers()) {
    throw BuildError(
        fmt::format("no_compile forbids building {} for so large a buffer. Use a bundle from "
                    "`cltile compile --options={}`",
                    spec.file(), plan::large_buffer_option));
  }
  if (!may_compile_) {
    const std::string lack = bundle_ ? fmt::format("{} lacks it. Is it from before an upgrade? {}",
                                                   bundle_name_, how_to_rebuild)
                                     : "there is no bundle";
    throw BuildError(
        fmt::format("no_compile forbids building {}, and {}", program_name(spec), lack));
  }
  if (watcher_) {
    is_watcher_waiting_ = true;
    watcher_(spec.file());
  }
  try {
    return cache_ ? cache_->build(key, spec, source)
                  : compiler_.from_source(spec, source, without_warnings);
  } catch (const BuildError&) {
    if (is_pocl_) require_working_pocl(compiler_);
    throw;
  }
}

}  // namespace cltile::runtime
