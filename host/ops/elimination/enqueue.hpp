// Inverting, solving and factoring on checked operands, for use inside a call.
#pragma once

#include "abi/elimination.h"
#include "host/ops/steps.hpp"

namespace cltile::ops {

/// A·X = B, with a batch of A for each X. An inversion has no B, and a factorisation no X either.
struct LinearSystem {
  Operand a, b, x;

  LinearSystem items(plan::Count first, plan::Count count) const {
    return {a.items(first, count), b.items(first, count), x.items(first, count)};
  }
};

/// What an elimination gives beside X. An operand that is not wanted has no rows.
struct Outputs {
  const runtime::Lease* reports;
  cl_mem device_reports = nullptr;
  Operand log_modulus{}, sign{};  ///< 1×1 for each matrix
  Operand scales{};               ///< n×2: of the rows, and of the columns
  abi::EliminationJob job{{}, abi::Attempt::attempt_natural, abi::Attempt::attempt_last, 0, 0, 0, 0,
                          0};
  /// If the caller will wait, this is set where the next attempt after growth is left to it.
  bool* host_retries = nullptr;

  Outputs items(plan::Count first, plan::Count count) const {
    Outputs own = *this;
    for (Operand* each : {&own.log_modulus, &own.sign, &own.scales})
      *each = each->items(first, count);
    own.job.first_report += static_cast<cl_int>(first);
    return own;
  }
};

/// L·U or L·D·Lᴴ of the scaled matrices, and their states.
struct StoredFactors {
  Operand lu;
  cl_mem states;
  abi::StateLayout layout;
  bool are_ready = false;

  StoredFactors items(plan::Count first, plan::Count count) const {
    StoredFactors own = *this;
    own.lu = lu.items(first, count);
    own.layout.start += first * layout.step;
    return own;
  }
  /// The first matrix's, for a whole batch.
  StoredFactors shared() const {
    StoredFactors all = *this;
    all.lu.shape.batch_step = all.layout.step = 0;
    return all;
  }
};

/// In each of these A is not empty. `x` is either `a` or apart from it.
void enqueue_inversion(Call& call, const Operand& a, const Operand& x, const Outputs& outputs);
void enqueue_solution(Call& call, const LinearSystem& system, const Outputs& outputs);
/// Makes the factors unless they are ready, and solves with them if there is an X.
void enqueue_factored(Call& call, const LinearSystem& system, const StoredFactors& factors,
                      const Outputs& outputs);

}  // namespace cltile::ops
