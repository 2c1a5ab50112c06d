// One device's kernels in the disk cache. Any thread may use it.
//
// Where the driver compiles at launch, a new kernel is held back until it has run, or its binary
// would leave that work to every later process. And PoCL 3.1 aborts if a binary is asked for while
// an equal program runs anywhere in the process. So a held program is made unlike any other, and is
// stored only between its launches.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "host/runtime/compiler.hpp"
#include "host/runtime/disk_cache.hpp"

namespace cltile::runtime {

class KernelCache {
 public:
  KernelCache(const std::filesystem::path& directory, Compiler compiler, const DeviceFacts& facts);

  /// Stands for everything that a binary depends on.
  std::string key_of(const plan::KernelSpec& spec, std::string_view source) const;
  std::optional<BuiltKernel> load(const std::string& key, const plan::KernelSpec& spec) const;
  BuiltKernel build(const std::string& key, const plan::KernelSpec& spec,
                    const std::string& source);

  void before_launch(cl_kernel kernel);
  void after_launch(cl_kernel kernel, const Event& launch);
  void store_held(bool only_launched);

 private:
  struct Held {
    std::string key;
    cl::Kernel kernel;
    bool was_launched = false;
    bool is_being_launched = false;
    std::deque<Event> launches{};  ///< from the oldest that may be unfinished

    bool is_idle();
  };

  void store_if(const std::function<bool(const Held&)>& is_wanted);
  void store(const std::string& key, const cl::Kernel& kernel) const;

  DiskCache files_;
  Compiler compiler_;
  std::string identity_;
  bool holds_back_;
  std::mutex mutex_;
  std::vector<Held> held_;
};

}  // namespace cltile::runtime
