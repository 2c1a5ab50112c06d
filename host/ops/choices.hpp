// The catalogue's kernels as a device will really be given them.
#pragma once

#include <functional>

#include "host/ops/catalogue.hpp"

namespace cltile::plan {

/// Builds kernels, and gives the largest work-group that each then allows.
using BuildKernels = std::function<std::vector<Count>(std::span<const KernelSpec>)>;

/// Gives `build` each kernel of `kernels_for` once. Where a kernel allows a smaller work-group than
/// it was planned with, a call plans again under that limit, so those kernels follow too.
void build_every_choice(std::span<const Target> targets,
                        std::span<const std::string_view> operations, std::span<const Type> types,
                        const BuildKernels& build);

}  // namespace cltile::plan
