// Plans for inversion. The kernels under invert/ explain the terms.
#pragma once

#include <cstdint>
#include <vector>

#include "host/plan/launch.hpp"

namespace cltile::plan {

struct InvertProblem {
  Type type;
  Count n;
  Count batch;
  /// Leaves a large matrix's products to gemm, even on a CPU.
  bool over_gemm = false;
  /// Columns to the right of the matrix. With any, the elimination only goes forward, for a solve.
  Count extra_columns = 0;
};

enum class InvertMethod {
  tiny,   ///< one launch, with a matrix in each lane of a CPU's vector
  small,  ///< one launch, with a team for each matrix
  large,  ///< blocked, in the output's memory
};

InvertMethod choose_invert_method(const Target& target, const InvertProblem& problem);

struct WholeInvertPlan {
  Launch launch{};
  std::int32_t rounds = 1;
  /// The rest are for the small method.
  std::int32_t team_size = 1;
  std::int32_t team_bytes = 0;
  std::int32_t ledger_bytes = 0;
  Count local_bytes = 0;  ///< the teams' memory is local, or else in the workspace
  Count workspace_bytes = 0;

  auto launches() const { return launch.launches(); }
};

WholeInvertPlan plan_tiny_invert(const Target& target, const InvertProblem& problem);
WholeInvertPlan plan_small_invert(const Target& target, const InvertProblem& problem);

/// Mirrors invert/large.cl.
enum Stage : std::int32_t {
  scale_rows_stage,
  load_stage,
  measure_stage,
  first_probe_stage,
  second_probe_stage = first_probe_stage + 3,
  unscale_stage = first_probe_stage + 12,
  transpose_stage,
};

/// Each launch has the groups for one matrix. `items` matrices go through together.
struct LargeInvertPlan {
  Count items = 1;
  Count ledger_bytes = 0;
  Launch stages{};
  /// From this stage to the last probe, one group runs them all in one launch.
  Stage first_serial_stage = unscale_stage;
  Count panel_width = 0;
  Count block_width = 0;  ///< the columns whose steps reach the rest of the matrix together
  Count tile_bytes = 0;

  /// Either the CPU's steps...
  Launch step{};
  Count ticket_bytes = 0;
  Count workspace_bytes = 0;
  /// ...or panels, several to a block, whose steps gemm spreads.
  Launch panel{};
  Launch lift{};
  bool local_tile = false;
  Count lift_span = 0;

  std::array<const Launch*, 4> launches() const { return {&stages, &step, &panel, &lift}; }
};

LargeInvertPlan plan_large_invert(const Target& target, const InvertProblem& problem);

/// A kernel with the -D options that the files under invert/ share.
KernelSpec invert_kernel(const Target& target, Type type, std::string_view file,
                         std::string_view name, Count wanted_group);

/// The kernels of a blocked elimination.
std::vector<KernelSpec> elimination_kernels(const Target& target, Type type, bool forward);

/// Every kernel that those can choose, apart from gemm's.
std::vector<KernelSpec> invert_kernels(const Target& target, Type type);

}  // namespace cltile::plan
