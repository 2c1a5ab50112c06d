#include "host/runtime/kernel_cache.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>
#include <random>

#include "host/runtime/bundle.hpp"
#include "host/runtime/text.hpp"

namespace cltile::runtime {
namespace {

// Not `status_of`: an error here must not fail a call that has already enqueued its work.
bool has_run(const Event& launch) {
  cl_int status = CL_QUEUED;
  clGetEventInfo(launch.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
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

BuiltKernel KernelCache::build(const std::string& key, const plan::KernelSpec& spec,
                               const std::string& source) {
  if (!holds_back_ || !files_.is_writable()) {
    BuiltKernel built = compiler_.from_source(spec, source, without_warnings);
    if (!holds_back_) store(key, built.kernel);
    return built;
  }
  std::random_device random;
  BuiltKernel built = compiler_.from_source(
      spec, source,
      fmt::format("{} -DCLTILE_BUILD_{:08x}{:08x}", without_warnings, random(), random()));
  const std::scoped_lock lock(mutex_);
  held_.push_back({key, built.kernel});
  return built;
}

bool KernelCache::Held::is_idle() {
  while (!launches.empty() && has_run(launches.front())) launches.pop_front();
  return launches.empty() && !is_being_launched;
}

// The self-test has just run the kernel, so this is usually the first chance to store it.
void KernelCache::before_launch(cl_kernel kernel) {
  const std::scoped_lock lock(mutex_);
  store_if([&](const Held& held) { return held.kernel.get() == kernel && held.was_launched; });
  for (Held& held : held_) {
    if (held.kernel.get() == kernel) held.is_being_launched = true;
  }
}

void KernelCache::after_launch(cl_kernel kernel, const Event& launch) {
  const std::scoped_lock lock(mutex_);
  for (Held& held : held_) {
    if (held.kernel.get() != kernel) continue;
    held.launches.push_back(launch);
    held.was_launched = true;
    held.is_being_launched = false;
  }
}

void KernelCache::store_held(bool only_launched) {
  const std::scoped_lock lock(mutex_);
  store_if([&](const Held& held) { return held.was_launched || !only_launched; });
}

void KernelCache::store_if(const std::function<bool(const Held&)>& is_wanted) {
  for (auto held = held_.begin(); held != held_.end();) {
    const bool is_due = is_wanted(*held) && held->is_idle();
    if (is_due) store(held->key, held->kernel);
    held = is_due ? held_.erase(held) : std::next(held);
  }
}

void KernelCache::store(const std::string& key, const cl::Kernel& kernel) const {
  files_.store(key, [&] { return compiler_.binary_of(kernel); });
}

}  // namespace cltile::runtime
