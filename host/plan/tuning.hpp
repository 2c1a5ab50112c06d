// The sizes that shape a gemm kernel, and those that `cltile tune` found for a device.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "host/plan/target.hpp"

namespace cltile::plan {

/// Each is the -D option of the same name. Those that a family has no use for are zero.
struct Blocking {
  Count width = 0;
  Count vectors = 0;
  Count columns = 0;
  Count depth = 0;
  Count slivers = 0;
  Count down = 0;
  Count across = 0;
  Count subgroup = 0;
  Count registers = 0;  ///< 256, or zero for the usual 128
  Count engine = 0;     ///< 1 for the matrix engine's kernels. It is no option

  friend bool operator==(const Blocking&, const Blocking&) = default;
};

struct Tuning {
  Kernels family = Kernels::automatic;
  /// Indexed by Type. Each takes the place of the family's largest tile.
  std::array<std::optional<Blocking>, all_types.size()> blockings{};
  /// Uses them for every product that they can compute, to time or to test them.
  bool exclusive = false;
  /// How long one launch may take at the GPU's peak rate. Hang checks fire from 0.6 s.
  double launch_seconds = 0.1;

  std::optional<Blocking>& operator[](Type type) { return blockings.at(static_cast<int>(type)); }
};

/// The target's tuning, if it is for the target's family. Otherwise the defaults.
const Tuning& tuning_of(const Target& target);
const std::optional<Blocking>& tuned_blocking(const Target& target, Type type);

/// What the tuner tries for the target's family, starting with the default. A tuning file can
/// choose only among these, and the tests run them all.
std::vector<Blocking> candidate_blockings(const Target& target, Type type);

}  // namespace cltile::plan
