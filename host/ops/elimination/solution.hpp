// Solves on checked operands.
#pragma once

#include <cltile/view.hpp>
#include <vector>

#include "host/ops/elimination/reports.hpp"

namespace cltile::ops {

/// A is not empty. Each report's `info` is a plan::SolveOutcome.
void enqueue_solution(Call& call, const Operand& a, const Operand& b, const Operand& x,
                      const runtime::Lease& reports);

/// The front door. It waits, and throws SingularError after filling `reports`.
Event solve(const Context& context, const View& a, const View& b, const View& x,
            std::vector<Report>& reports, const WaitList& after);

}  // namespace cltile::ops
