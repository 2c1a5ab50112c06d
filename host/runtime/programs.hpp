// The kernels of one context, each taken on first use from the bundle, the disk cache or source.
#pragma once

#include <atomic>
#include <cltile/context.hpp>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>

#include "host/runtime/compiler.hpp"

namespace cltile {
class Internals;
}

namespace cltile::runtime {

struct Bundle;
class KernelCache;
class Log;

/// Hears the file of each kernel that is about to be built from source, on any thread. An empty
/// name says that those are ready, as some drivers compile again at a first launch.
using BuildWatcher = std::function<void(std::string_view file)>;

/// The session's lock guards it, except where noted.
class Programs {
 public:
  /// Throws InvalidArgument for a bundle that is not whole. With no_compile, also for one whose
  /// programs are all of no use.
  Programs(cl::Context context, cl::Device device, const DeviceFacts& facts,
           const ContextOptions& options, Log& log);
  ~Programs();

  /// Throws BuildError: with the compiler's log, or naming a program that may not be compiled.
  const BuiltKernel& kernel(const plan::KernelSpec& spec);
  /// Gets many at once, on several threads. `kernel` reports those that fail.
  void prefetch(std::span<const plan::KernelSpec> specs);
  /// Whether `prefetch` would gain anything for this kernel, beside others.
  bool is_worth_prefetching(const plan::KernelSpec& spec) const {
    return builds_side_by_side_ && !built_.contains(spec);
  }
  /// A call's own work is about to start.
  void end_builds();

  /// For the disk cache, which on some drivers takes a kernel only between its launches.
  void before_launch(cl_kernel kernel);
  void after_launch(cl_kernel kernel, const Event& launch);
  /// These two need no lock.
  void store_launched();
  void store_all();

 private:
  friend class cltile::Internals;

  void open_bundle(const DeviceFacts& facts, const ContextOptions& options, Log& log);
  BuiltKernel obtain(const plan::KernelSpec& spec) const;
  BuiltKernel from_cache_or_source(const plan::KernelSpec& spec) const;

  Compiler compiler_;
  bool is_pocl_;
  bool builds_side_by_side_;
  bool may_compile_;
  std::string bundle_name_;
  std::unique_ptr<Bundle> bundle_;      // null for none; holds only the programs that still match
  std::unique_ptr<KernelCache> cache_;  // null for none
  std::function<void(const plan::KernelSpec& spec, std::string& source)> edit_source_;
  BuildWatcher watcher_;
  mutable std::atomic<bool> is_watcher_waiting_ = false;
  std::unordered_map<plan::KernelSpec, BuiltKernel, plan::KernelSpec::Hash> built_;
};

}  // namespace cltile::runtime
