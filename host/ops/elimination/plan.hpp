// Plans for inverting, solving and factoring. The files of kernels/elimination explain the terms.
#pragma once

#include <vector>

#include "abi/elimination.h"
#include "host/plan/launch.hpp"
#include "host/plan/shape.hpp"

namespace cltile::plan {

using abi::Goal;

struct EliminationProblem {
  Type type;
  Goal goal;
  Count n;
  Count batch;
  Count sides = 0;  ///< the columns of B
  /// Takes the blocked method of GPUs at any size and on any device, because its products are
  /// gemm's.
  bool over_gemm = false;
  bool definite = false;  ///< whether A is Hermitian positive definite
};

/// Solving with factors, and judging them.
struct SubstitutionPlan {
  Launch launch{};   ///< with the groups that share one matrix's columns
  Count rounds = 1;  ///< the matrices that a group takes in turn, if it has them to itself
  Count group_bytes = 0;
  bool joins_stages = false;  ///< whether such a group can run several stages in one launch
  /// The launches that the estimate's solves and the columns take, where loops are cut short.
  Count estimate_turns = 0, column_turns = 1;
};

/// Either `whole` has groups, or the launches that follow it do.
struct EliminationPlan {
  /// A small system is solved with its inverse, and a large one by way of `goal_factors`.
  Goal goal = Goal::goal_inverse;
  Count items = 1;  ///< the matrices that go through together
  Count block_width = 0;
  Count workspace_bytes = 0;
  Count workspace_panels = 0;  ///< on a CPU

  /// One launch from start to end, with the groups for `items` matrices.
  Launch whole{};
  Count rounds = 1;
  Count group_items = 1;
  Shape work{};  ///< where an inverse is worked out in scratch memory, or else with no rows

  /// The stages around a blocked elimination, with the groups for one matrix. On a CPU they also
  /// eliminate. On a GPU that is left to panels, pivot rows and gemm.
  Launch stages{};
  Launch panel{};
  Launch pivot_rows{};
  Count panel_width = 0;
  Count pivot_rows_span = 0;

  SubstitutionPlan substitution{};

  std::array<const Launch*, 5> launches() const {
    return {&whole, &stages, &panel, &pivot_rows, &substitution.launch};
  }
};

EliminationPlan plan_elimination(const Target& target, const EliminationProblem& problem);

/// These two do not depend on the family that a step falls back to, if `target` is the context's.
abi::StateLayout state_layout_of(const Target& target, Type type, Count n, Goal goal);
/// One matrix of factors, with the rows that pad it.
Shape factors_shape(const Target& target, Type type, Count n, Count batch);

/// Every kernel that a plan can choose, apart from gemm's. `solve_kernels` also serve `factor`.
std::vector<KernelSpec> invert_kernels(const Target& target, Type type);
std::vector<KernelSpec> solve_kernels(const Target& target, Type type);
/// Those of all three, for a positive definite matrix.
std::vector<KernelSpec> definite_kernels(const Target& target, Type type);

/// What plan_cpu.cpp and plan_gpu.cpp each provide.
struct EliminationPlanner {
  EliminationPlan (*plan)(const Target&, const EliminationProblem&);
  std::vector<KernelSpec> (*kernels)(const Target&, Type, bool solves, bool definite);
  /// The rows that a work matrix in scratch memory is padded to a multiple of.
  Count (*row_unit)(const Target&, Type);
};
extern const EliminationPlanner cpu_elimination, gpu_elimination;

/// A batch is cut so that its scratch memory stays near this.
inline constexpr Count elimination_scratch_goal = 64 * mebibyte;

/// A kernel with the -D options of numbers.cl and results.cl.
KernelSpec elimination_kernel(const Target& target, Type type, std::string_view file,
                              std::string_view name, Count width, Count group_size);
inline KernelSpec definite_if(bool definite, const KernelSpec& kernel) {
  return definite ? kernel.with({{"DEFINITE", 1}}) : kernel;
}
/// The scratch memory that each matrix takes for its factors and their state.
Count factors_bytes(const Target& target, Type type, Count n);

}  // namespace cltile::plan
