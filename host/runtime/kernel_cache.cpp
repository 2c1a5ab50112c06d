#include "host/runtime/kernel_cache.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>

#include "host/runtime/bundle.hpp"
#include "host/runtime/text.hpp"

namespace cltile::runtime {
namespace {

// Not `status_of`: an error here must not fail a call that has already enqueued its work.
bool has_run(const Event& launch) {
  cl_int status = CL_QUEUED;
  if (launch.get() != nullptr) {
    clGetEventInfo(launch.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                   nullptr);
  }
  return status <= CL_COMPLETE;
}

}  // namespace

KernelCache::KernelCache(const std::filesystem::path& directory, Compiler compiler,
                         const DeviceFacts& facts)
    : files_(directory),
      compiler_(std::move(compiler)),
      identity_(identity_of(facts)),
      holds_back_(compiles_at_launch(facts)) {
  // These drivers take further build options from the environment.
  for (const char* variable : {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS",
                               "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"}) {
    identity_ += '\n' + environment(variable);
  }
}

std::string KernelCache::key_of(const plan::KernelSpec& spec, std::string_view source) const {
  return digest_of(fmt::format("{}\n{}\n{}", identity_, program_name(spec), source));
}

std::optional<BuiltKernel> KernelCache::load(const std::string& key,
                                             const plan::KernelSpec& spec) const {
  const std::optional<std::string> binary = files_.load(key);
  if (!binary) return std::nullopt;
  try {
    BuiltKernel built = compiler_.from_binary(spec, *binary, without_warnings);
    built.origin = "from the disk cache";
    return built;
  } catch (const BuildError&) {
    return std::nullopt;  // the driver has changed without saying so in its version
  }
}

void KernelCache::add(const std::string& key, const cl::Kernel& kernel) {
  if (!holds_back_) return store(key, kernel);
  const std::scoped_lock lock(mutex_);
  held_.push_back({key, kernel});
}

void KernelCache::note_launch(cl_kernel kernel, const Event& launch) {
  const std::scoped_lock lock(mutex_);
  for (Held& held : held_) {
    if (held.kernel.get() == kernel && held.first_launch.get() == nullptr) {
      held.first_launch = launch;
    }
  }
}

void KernelCache::store_held(bool only_launched) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(held_, [&](const Held& held) {
    const bool is_due = !only_launched || has_run(held.first_launch);
    if (is_due) store(held.key, held.kernel);
    return is_due;
  });
}

void KernelCache::store(const std::string& key, const cl::Kernel& kernel) const {
  files_.store(key, [&] { return compiler_.binary_of(kernel); });
}

}  // namespace cltile::runtime
