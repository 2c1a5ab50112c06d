// What the project's own tools and tests may see and change inside a context. The library itself
// never uses it. Change a context only between its calls.
#pragma once

#include <functional>

#include "host/plan/launch.hpp"
#include "host/plan/tuning.hpp"
#include "host/runtime/opencl.hpp"

namespace cltile {

class Internals {
 public:
  explicit Internals(const Context& context) : session_(context.session()) {}

  const plan::Target& target() const;
  plan::Tuning& tuning() const;
  /// To plan as for another device.
  DeviceFacts& facts() const;
  /// As if the device got this family by itself, so that a fallback may follow.
  void use_family(Kernels family) const;
  void limit_groups(plan::Count work_items) const;

  /// `edit` sees the source of each kernel that is built from now on, on any thread.
  void edit_sources(std::function<void(const plan::KernelSpec&, std::string& source)> edit) const;
  /// See runtime::BuildWatcher.
  void watch_builds(std::function<void(std::string_view file)> watcher) const;
  /// Lets a wrong kernel through, so that its results reach the caller.
  void skip_self_tests() const;
  /// How many kernels have passed their self-test.
  std::size_t tested_kernels() const;
  /// A kernel for the caller to launch. `choose` is asked again if its work-groups prove too large.
  cl::Kernel build(const std::function<plan::KernelSpec(plan::Target)>& choose) const;
  /// Releases the event that the context holds beside an out-of-order queue.
  void forget_latest_command() const;

 private:
  runtime::Session& session_;
};

}  // namespace cltile
