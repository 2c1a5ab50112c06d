// Plans for update_inverse.
#pragma once

#include <vector>

#include "abi/update_inverse.h"
#include "host/plan/launch.hpp"
#include "host/plan/shape.hpp"

namespace cltile::plan {

struct InverseUpdatePlan {
  Launch launch;
  abi::UpdateCut cut{};
  Count tiles = 1;  ///< of one matrix
  Shape slots{};

  auto launches() const { return launch.launches(); }
};

InverseUpdatePlan plan_inverse_update(const Target& target, Type type, Count n, Count batch);

/// The most matrices whose slots fit the scratch memory of one call.
Count inverse_updates_at_once(const Target& target, Type type, Count n, Count batch);

std::vector<KernelSpec> inverse_update_kernels(const Target& target, Type type);

}  // namespace cltile::plan
