// The table of operations, which bundles, warm-up, `cltile check` and the benchmarks read.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "host/ops/exercises.hpp"

namespace cltile::ops {

/// Every kernel that a planner can choose.
using KernelList = std::vector<plan::KernelSpec> (*)(const plan::Target&, Type);

/// A row of `cltile check`'s table.
struct Exercise {
  std::string_view name;
  ExerciseBody* body = nullptr;
  bool runs_on_clblast = true;
};

struct Operation {
  std::string_view name;
  /// Its own list, and those of the operations that it is built on.
  std::array<KernelList, 4> kernels;
  std::array<Exercise, 2> exercises{};
  /// Enqueues calls of the usual shapes on operands without memory, so that their self-tests run.
  void (*warm_up)(runtime::Call&, Type) = nullptr;
  bool takes_half = false;

  bool takes(Type type) const { return takes_half || !is_storage_only(type); }
};

std::span<const Operation> operations();
/// Throws InvalidArgument for an unknown name.
const Operation& operation_named(std::string_view name);

}  // namespace cltile::ops

namespace cltile::plan {

std::vector<std::string_view> operation_names();

/// The kernels of the named operations, each once.
std::vector<KernelSpec> kernels_for(const Target& target,
                                    std::span<const std::string_view> operations,
                                    std::span<const Type> types);

}  // namespace cltile::plan
