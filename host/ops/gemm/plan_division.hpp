// Divides a product among the cores of a CPU.
#pragma once

#include "host/ops/gemm/plan.hpp"

namespace cltile::plan {

/// The sides of one task.
struct TaskSides {
  Count rows, cols, depth;
};

class Division {
 public:
  /// Equal tasks for as many cores as the work pays for. Their sides are multiples of `unit`.
  /// If it `folds`, a task has two tiles of a triangle: see gemm/cpu.cl.
  Division(const Target& target, const GemmProblem& problem, TaskSides unit, bool folds = false);

  TaskSides sides() const;
  Count cores() const { return cores_; }
  Count tasks() const;
  Count sums_bytes() const;
  GemmCut cut() const;

  /// Cuts each task's tile of C in two. False where it is a single unit.
  bool halve_tile();
  /// Splits k into parts of about this depth, as far as their sums fit the scratch memory.
  void limit_depth(Count depth);

 private:
  bool cut_tile(Count factor);
  void cut_longest_side(Count factor);
  Count parts() const { return divide_up(problem_.k(), sides().depth); }
  Count items() const;

  GemmProblem problem_;
  TaskSides unit_;
  bool folds_;
  Count cores_;
  Count element_bytes_;
  Count most_parts_;
  Count down_ = 1;
  Count across_ = 1;
  Count parts_ = 1;
};

}  // namespace cltile::plan
