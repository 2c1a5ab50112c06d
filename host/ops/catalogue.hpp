// Every kernel that the planners can choose, for building or checking them ahead of use.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "host/plan/launch.hpp"

namespace cltile::plan {

/// The names that `kernels_for` knows.
std::vector<std::string_view> operation_names();

/// Each kernel once, with those of the operations that these are built on.
/// Throws InvalidArgument for an unknown operation.
std::vector<KernelSpec> kernels_for(const Target& target,
                                    std::span<const std::string_view> operations,
                                    std::span<const Type> types);

}  // namespace cltile::plan
