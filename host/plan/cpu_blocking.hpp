// The CPU family's register tile and cache block, as tuned or else as derived from its vectors.
#pragma once

#include "host/plan/tuning.hpp"

namespace cltile::plan {

Blocking cpu_blocking(const Target& target, Type type);

/// See `candidate_blockings`.
std::vector<Blocking> cpu_candidates(const Target& target, Type type);

}  // namespace cltile::plan
