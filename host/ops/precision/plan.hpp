// The plan for trying a device's arithmetic.
#pragma once

#include <vector>

#include "host/plan/launch.hpp"

namespace cltile::plan {

/// What the device claims for half, float or double. It supports no other type.
FormatClaims format_claims(const Target& target, Type type);

/// One work-item for each of `rows`. The device supports the real `type`.
Launch plan_probe(const Target& target, Type type, Count rows);

/// Every kernel that it can choose.
std::vector<KernelSpec> probe_kernels(const Target& target, Type type);

}  // namespace cltile::plan
