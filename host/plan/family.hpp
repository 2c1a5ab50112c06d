// The table of kernel families.
#pragma once

#include <span>
#include <string>

#include "host/plan/gpu_tiles.hpp"

namespace cltile::plan {

/// Which of each operation's planners serves a family: plan_cpu or plan_gpu.
enum class Planners { cpu, gpu };

struct Family {
  Kernels id;
  std::string_view name;
  /// Takes over a step whose kernels fail.
  Kernels fallback;
  Planners planners;
  /// What its kernels need and the device lacks. Empty where they can run.
  std::string (*obstacle)(const DeviceFacts&);
  /// See `candidate_blockings`.
  std::vector<Blocking> (*candidates)(const Target&, Type);
  /// See `tile_ladder`. Only the GPU planners use it.
  TileLadder (*tiles)(const Target&, Type) = nullptr;

  bool is_meant_for(const DeviceFacts& facts) const {
    return planners != Planners::cpu || facts.kind == DeviceKind::cpu;
  }
};

/// A device gets the first that is meant for it and can run. CLBlast, which has no planners, is not
/// among them.
std::span<const Family> families();
const Family& family_of(Kernels id);

/// Every value but `automatic`: those of `families`, and then CLBlast.
std::vector<Kernels> forcible_kernels();

}  // namespace cltile::plan
