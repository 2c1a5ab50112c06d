// The part of a front door that `invert`, `solve` and `factor` share: the outputs that they offer,
// waiting for reports, another attempt where pivots grew, and the exception for a failure.
#pragma once

#include <cltile/error.hpp>
#include <cltile/solve.hpp>
#include <functional>
#include <optional>
#include <span>

#include "host/core/checks.hpp"
#include "host/ops/elimination/enqueue.hpp"

namespace cltile::ops {

inline constexpr Report empty_report{.info = 0, .rcond = 1, .error = 0};

/// With a place for each matrix, the call waits and throws for a failure. Without, it only
/// enqueues.
using ReportPlaces = std::optional<std::span<Report>>;

class Reporter {
 public:
  /// Checks the outputs that `options` asks for: against the batch, and that they overlap none of
  /// the call's other `operands`.
  Reporter(const Checks& checks, const SolveOptions& options, Type type, plan::Count n,
           plan::Count batch, std::initializer_list<const Checked*> operands);

  /// Enqueues the elimination of the `count` matrices from `first`. The outputs are theirs.
  using Body = std::function<void(Call&, plan::Count first, plan::Count count, Outputs)>;
  /// Runs one call on the context, as `run_verified` does.
  using Runner = std::function<Event(const WaitList&, const std::function<void(Call&)>&)>;

  /// `reads_reports` asks for reports in scratch memory even if the call does not wait.
  Event run(const Runner& runner, const WaitList& after, ReportPlaces reports, const Body& body,
            bool reads_reports = false) const;

 private:
  void fill_for_empty_matrices(Call& call) const;
  Event attempt(const Runner& runner, const WaitList& after, ReportPlaces reports, const Body& body,
                Outputs outputs) const;

  const Checks& checks_;
  Type type_;
  plan::Count n_, batch_;
  Outputs outputs_{nullptr};
};

/// The report with the largest error.
Report worst_of(std::span<const Report> reports);

}  // namespace cltile::ops
