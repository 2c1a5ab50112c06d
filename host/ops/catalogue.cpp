#include "host/ops/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <set>

namespace cltile::ops {

using plan::Count;
using plan::KernelSpec;
using plan::Target;

std::vector<std::string_view> operation_names() {
  std::vector<std::string_view> names(operations.size());
  std::ranges::transform(operations, names.begin(), &Operation::name);
  return names;
}

const Operation& operation_named(std::string_view name) {
  for (const Operation* operation : operations) {
    if (operation->name == name) return *operation;
  }
  throw InvalidArgument(fmt::format("\"{}\" is not an operation. Choose from {}", name,
                                    fmt::join(operation_names(), ", ")));
}

std::vector<KernelSpec> kernels_for(const Target& target, std::span<const std::string_view> names,
                                    std::span<const Type> types) {
  std::vector<KernelSpec> kernels;
  for (const std::string_view name : names) {
    for (const auto list : operation_named(name).kernels) {
      if (list == nullptr) break;
      for (const Type type : types) {
        for (const KernelSpec& kernel : list(target, type)) {
          if (std::ranges::count(kernels, kernel) == 0) kernels.push_back(kernel);
        }
      }
    }
  }
  return kernels;
}

void build_every_choice(std::span<const Target> targets, std::span<const std::string_view> names,
                        std::span<const Type> types, const BuildKernels& build) {
  std::vector<KernelSpec> built;
  for (Target target : targets) {
    std::set<Count, std::greater<>> limits{target.max_group_size};
    // A limit that is inserted on the way is a smaller one, which the loop has yet to reach.
    for (const Count limit : limits) {
      target.max_group_size = limit;
      std::vector<KernelSpec> kernels = kernels_for(target, names, types);
      std::erase_if(kernels, [&](const KernelSpec& one) { return std::ranges::count(built, one); });
      const std::vector<Count> allowed = build(kernels);
      for (std::size_t index = 0; index < kernels.size(); ++index) {
        const Count most = allowed.at(index);
        if (most < kernels[index].group_size() && most < limit) limits.insert(most);
      }
      built.insert(built.end(), kernels.begin(), kernels.end());
    }
  }
}

}  // namespace cltile::ops
