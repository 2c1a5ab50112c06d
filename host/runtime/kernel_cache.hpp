// One device's kernels in the disk cache. Any thread may use it.
#pragma once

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
  /// Where the driver compiles at launch, the kernel is held back until its first has finished.
  /// Otherwise its binary would leave that work to every later process.
  void add(const std::string& key, const cl::Kernel& kernel);

  void note_launch(cl_kernel kernel, const Event& launch);
  void store_held(bool only_launched);

 private:
  struct Held {
    std::string key;
    cl::Kernel kernel;
    Event first_launch{};
  };

  void store(const std::string& key, const cl::Kernel& kernel) const;

  DiskCache files_;
  Compiler compiler_;
  std::string identity_;
  bool holds_back_;
  std::mutex mutex_;
  std::vector<Held> held_;
};

}  // namespace cltile::runtime
