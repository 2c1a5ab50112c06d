// The front doors, which the C++ and C interfaces share.
#pragma once

#include <cltile/factor.hpp>
#include <cltile/invert.hpp>
#include <cltile/matrix.hpp>

#include "host/ops/elimination/reports.hpp"

namespace cltile {

struct Factors::Storage {
  AnyMatrix a;   ///< a copy, for residuals
  AnyMatrix lu;  ///< with the rows that pad it
  AnyMatrix states;
  plan::Shape lu_shape;
  abi::StateLayout layout;
  bool definite;
  std::vector<Report> reports;
  Event event;
};

namespace ops {

Event invert(const Context& context, const View& a, const View& inverse,
             const InvertOptions& options, ReportPlaces reports, const WaitList& after);
Event solve(const Context& context, const View& a, const View& b, const View& x,
            const SolveOptions& options, ReportPlaces reports, const WaitList& after);
Event solve(const Context& context, const Factors& factors, const View& b, const View& x,
            const SolveOptions& options, ReportPlaces reports, const WaitList& after);
Factors factor(const Context& context, const View& a, const SolveOptions& options,
               ReportPlaces reports, const WaitList& after);

/// A place for each report. A batch that cannot be real is refused before memory is taken for it.
std::vector<Report> reports_for(const Context& context, std::string_view operation,
                                std::string_view name, const View& batch);

}  // namespace ops
}  // namespace cltile
