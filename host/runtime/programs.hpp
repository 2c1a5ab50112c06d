// The kernels of one context, each built on first use.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "host/plan/launch.hpp"
#include "host/runtime/opencl.hpp"

namespace cltile::runtime {

struct BuiltKernel {
  cl::Kernel kernel;
  plan::Count max_group_size;  ///< can be less than the device's, for a kernel with many registers
  std::string_view origin = "compiled";  ///< for the log
};

class Programs {
 public:
  Programs(cl::Context context, cl::Device device)
      : context_(std::move(context)), device_(std::move(device)) {}

  /// Throws BuildError, with the compiler's log.
  const BuiltKernel& kernel(const plan::KernelSpec& spec);

  /// Lets a test change the source of each kernel that is built from now on.
  std::function<void(const plan::KernelSpec& spec, std::string& source)> edit_source;

 private:
  cl::Program build(const plan::KernelSpec& spec) const;

  cl::Context context_;
  cl::Device device_;
  std::unordered_map<plan::KernelSpec, BuiltKernel, plan::KernelSpec::Hash> built_;
};

}  // namespace cltile::runtime
