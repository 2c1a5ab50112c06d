// The table of operations, which bundles, warm-up, `cltile check` and the benchmarks read.
// Each operation describes itself in the operation.cpp of its folder.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "host/fallback/self_test.hpp"

namespace cltile::ops {

/// A row of `cltile check`'s table. It sets up a self-test's problem and makes the call. Sides are
/// odd and layouts mixed, so that every kernel meets its edges.
struct Exercise {
  std::string_view name;
  fallback::KnownAnswer (*body)(const Context&, Type, fallback::SelfTest&) = nullptr;
  bool runs_on_clblast = true;
};

struct Operation {
  std::string_view name;
  /// Every kernel that its planners can choose, and those of the operations that it is built on.
  std::array<std::vector<plan::KernelSpec> (*)(const plan::Target&, Type), 4> kernels;
  std::array<Exercise, 2> exercises{};
  /// Enqueues calls of the usual shapes on operands without memory, so that their self-tests run.
  void (*warm_up)(runtime::Call&, Type) = nullptr;
  bool takes_half = false;

  bool takes(Type type) const { return takes_half || !is_storage_only(type); }
};

extern const Operation gemm_operation, rank1_operation, copy_operation, add_operation,
    row_dots_operation, update_inverse_operation, invert_operation, solve_operation,
    definite_operation, refine_operation, precision_operation, singular_values_operation;

inline constexpr std::array operations{
    &gemm_operation,   &rank1_operation,     &copy_operation,
    &add_operation,    &row_dots_operation,  &update_inverse_operation,
    &invert_operation, &solve_operation,     &definite_operation,
    &refine_operation, &precision_operation, &singular_values_operation};

std::vector<std::string_view> operation_names();
/// Throws InvalidArgument for an unknown name.
const Operation& operation_named(std::string_view name);

/// The kernels of the named operations, each once.
std::vector<plan::KernelSpec> kernels_for(const plan::Target& target,
                                          std::span<const std::string_view> names,
                                          std::span<const Type> types);

/// Builds kernels, and gives the largest work-group that each then allows.
using BuildKernels = std::function<std::vector<plan::Count>(std::span<const plan::KernelSpec>)>;

/// Gives `build` each kernel of `kernels_for` once. Where a kernel allows a smaller work-group than
/// it was planned with, a call plans again under that limit, so those kernels follow too.
void build_every_choice(std::span<const plan::Target> targets,
                        std::span<const std::string_view> names, std::span<const Type> types,
                        const BuildKernels& build);

}  // namespace cltile::ops
