#include "host/plan/tuning.hpp"

#include <algorithm>

#include "host/plan/family.hpp"

namespace cltile::plan {

const Tuning& tuning_of(const Target& target) {
  static constexpr Tuning defaults;
  const bool applies = target.tuning != nullptr && target.tuning->family == target.family;
  return applies ? *target.tuning : defaults;
}

const std::optional<Blocking>& tuned_blocking(const Target& target, Type type) {
  return tuning_of(target).blockings.at(static_cast<int>(type));
}

std::vector<Blocking> candidate_blockings(const Target& target, Type type) {
  std::vector<Blocking> distinct;
  for (const Blocking& blocking : family_of(target.family).candidates(target, type)) {
    if (std::ranges::count(distinct, blocking) == 0) distinct.push_back(blocking);
  }
  return distinct;
}

}  // namespace cltile::plan
