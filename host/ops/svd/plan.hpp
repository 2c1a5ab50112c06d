// Plans for singular values: a bidiagonalisation in scratch memory, then bisection.
#pragma once

#include <vector>

#include "host/plan/launch.hpp"

namespace cltile::plan {

/// m ≥ n ≥ 1
struct SingularValuesProblem {
  Type type;
  Count m, n, batch;
};

/// Each launch has the groups for one matrix. `items` matrices go through together.
struct SingularValuesPlan {
  Count items = 1;
  Count work_rows = 0, work_cols = 0;
  Count note_rows = 0, note_cols = 0;
  Launch bidiagonalise{};
  /// Phases as svd/bidiagonalise.cl counts them. From this one on, one team runs them all at once.
  Count first_serial_phase = 0;
  Count last_phase = 0;
  Launch bisect{};

  static constexpr Count first_reflect_phase = 2;
  static bool is_reflection(Count phase) { return phase >= first_reflect_phase && phase % 2 == 0; }
  std::array<const Launch*, 2> launches() const { return {&bidiagonalise, &bisect}; }
};

/// Throws Unsupported for a matrix whose loops the device would cut short.
SingularValuesPlan plan_singular_values(const Target& target, const SingularValuesProblem& problem);

/// Every kernel that it can choose.
std::vector<KernelSpec> singular_values_kernels(const Target& target, Type type);

}  // namespace cltile::plan
