#include "host/ops/choices.hpp"

#include <algorithm>
#include <set>

namespace cltile::plan {

void build_every_choice(std::span<const Target> targets,
                        std::span<const std::string_view> operations, std::span<const Type> types,
                        const BuildKernels& build) {
  std::vector<KernelSpec> built;
  for (Target target : targets) {
    std::set<Count, std::greater<>> limits{target.max_group_size};
    // A limit that is inserted on the way is a smaller one, which the loop has yet to reach.
    for (const Count limit : limits) {
      target.max_group_size = limit;
      std::vector<KernelSpec> kernels = kernels_for(target, operations, types);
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

}  // namespace cltile::plan
