// Plans for gemm.
#pragma once

#include <optional>
#include <vector>

#include "abi/gemm.h"
#include "host/plan/coverage.hpp"
#include "host/plan/sweep.hpp"

namespace cltile::plan {

inline constexpr Count gemm_scratch_limit = 64 * mebibyte;

using abi::GemmPart;
using abi::Mirror;

/// The same elements of Cᵀ.
inline GemmPart transposed(GemmPart part) {
  part.coverage.region = transposed(part.coverage.region);
  return part;
}

/// No side is empty, and C does not run along rows unless a planner has transposed the problem.
struct GemmProblem {
  Type type;
  Shape a, b, c;
  GemmPart computed{};

  Count m() const { return c.rows; }
  Count n() const { return c.cols; }
  Count k() const { return a.cols; }
  Count batch() const { return c.batch; }
  /// Cᵀ = Bᵀ·Aᵀ
  GemmProblem transposed() const {
    return {type, b.transposed(), a.transposed(), c.transposed(), plan::transposed(computed)};
  }
  Region region() const { return computed.coverage.region; }
  double multiply_adds() const {
    return static_cast<double>(c.element_count()) * static_cast<double>(k());
  }
};

using abi::GemmCut;

/// A cut with no blocks.
GemmCut gemm_cut(Count tile_rows, Count tile_cols, Count tile_items, Count parts, Count part_depth);

struct GemmPlan {
  Launch product{};
  GemmCut cut{};
  Count workspace_bytes = 0;
  bool transposes = false;  ///< the kernels take the transposed problem
  /// Filled in by `plan_gemm` when k is split.
  SweepPlan sum_parts{};
  Count sums_bytes = 0;

  std::array<const Launch*, 2> launches() const { return {&product, &sum_parts.launch}; }
};

/// The most of a product to take at a time.
struct GemmBlock {
  Count rows, cols, depth, items;
};

struct GemmPlanner {
  GemmPlan (*plan)(const Target&, const GemmProblem&);
  /// None, unless the product is too large for one plan.
  std::optional<GemmBlock> (*block)(const Target&, const GemmProblem&);
  std::vector<KernelSpec> (*kernels)(const Target&, Type);
  /// Whether a triangle and its mirror image take less time than all of an n×n product.
  bool (*mirror_pays)(Count n, Count k);
};

extern const GemmPlanner cpu_gemm_planner, gpu_gemm_planner;
inline const GemmPlanner& gemm_planner(const Target& target) {
  return *target.pick(&cpu_gemm_planner, &gpu_gemm_planner);
}

GemmPlan plan_gemm(const Target& target, const GemmProblem& problem);

/// Whether a product of A with its own transpose or adjoint should compute only a triangle.
bool mirrors(const Target& target, Type type, Count n, Count k);

/// Adds up `parts` sums for each element of C. With none, it scales C.
SweepPlan plan_sum_parts(const Target& target, Type type, const Shape& c, Count parts);

/// Only the kernel that scales.
std::vector<KernelSpec> scaling_kernels(const Target& target, Type type);
/// Every kernel that those can choose.
std::vector<KernelSpec> gemm_kernels(const Target& target, Type type);

}  // namespace cltile::plan
