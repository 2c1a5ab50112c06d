#include "host/ops/elimination/plan_solve.hpp"

#include <algorithm>
#include <cltile/solve.hpp>
#include <limits>

#include "host/core/checks.hpp"
#include "host/inspect/verify.hpp"
#include "host/ops/elimination/inversion.hpp"
#include "host/ops/elimination/solution.hpp"
#include "host/ops/elimination/verify.hpp"

namespace cltile {
namespace ops {
namespace {

// Inverts each matrix whose solve left a doubt, for that verdict and for its exact rcond.
Event settle_doubts(const Checks& checks, const Operand& a, std::span<Report> reports) {
  std::vector<Report> verdicts(reports.size());
  ScratchReader reader;
  Event done = checks.run({}, [&](Call& call) {
    const auto inverse = call.scratch_matrix(a.type, a.shape.rows, a.shape.rows);
    const auto on_device = call.scratch(static_cast<plan::Count>(reports.size_bytes()));
    for (cl_int item = 0; item < a.shape.batch; ++item) {
      if (reports[item].info == plan::solve_is_sound) continue;
      enqueue_inversion(call, a.items(item, 1), inverse.operand(),
                        {on_device, nullptr, {.first_item = item, .to_host = 1}});
    }
    reader.read(call, on_device, std::span(verdicts));
  });
  done.wait();

  for (std::size_t item = 0; item < reports.size(); ++item) {
    Report& report = reports[item];
    if (report.info == plan::solve_is_sound) continue;
    // Pivot growth or overflow can spoil a solve of a matrix whose inverse is good.
    const int own_verdict = report.info == plan::solve_failed ? a.shape.rows : 0;
    report = verdicts[item].info != 0 ? verdicts[item]
                                      : Report{own_verdict, verdicts[item].rcond, report.error};
  }
  return done;
}

void discard_singular(const Checks& checks, const Operand& x, std::span<const Report> reports) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  checks
      .run({},
           [&](Call& call) {
             for (plan::Count item = 0; item < x.shape.batch; ++item) {
               if (reports[item].info != 0)
                 enqueue_fill(call, {nan, nan}, {nan, nan}, x.items(item, 1));
             }
           })
      .wait();
}

bool any_info(std::span<const Report> reports) {
  return std::ranges::any_of(reports, [](const Report& report) { return report.info != 0; });
}

}  // namespace

Event solve(const Context& context, const View& a, const View& b, const View& x,
            std::vector<Report>& reports, const WaitList& after) {
  const Checks checks(context, "solve");
  Checked matrix = checks.input("a", a);
  Checked sides = checks.input("b", b);
  const Checked solution = checks.operand("x", x, Access::write);
  checks.square(matrix);
  if (b.rows() != a.rows()) {
    checks.refuse("a is {}, so b needs {} rows, but it is {}.{}", dimensions(matrix), a.rows(),
                  dimensions(sides), b.cols() == a.rows() ? " Did you mean b.transposed()?" : "");
  }
  if (x.rows() != b.rows() || x.cols() != b.cols()) {
    checks.refuse("b is {}, but x is {}", dimensions(sides), dimensions(solution));
  }
  if (a.type() == Type::float16) checks.refuse("a is half. Convert it to float with copy()");
  checks.feeds(matrix, solution);
  checks.feeds(sides, solution);

  reports.assign(x.batch(), empty_report);
  ScratchReader reader;
  Event done = run_verified(checks, after, SolutionPostcondition{a, b, x}, [&](Call& call) {
    if (matrix.empty()) return;
    const auto on_device = call.scratch(static_cast<plan::Count>(std::span(reports).size_bytes()));
    enqueue_solution(call, matrix, sides, solution, on_device);
    reader.read(call, on_device, std::span(reports));
  });
  done.wait();
  if (any_info(reports)) done = settle_doubts(checks, matrix, reports);
  if (any_info(reports)) discard_singular(checks, solution, reports);
  context.session().report_finished_calls();
  throw_if_singular("solve", reports, a.type());
  return done;
}

}  // namespace ops

std::vector<Report> solve_batch(const Context& context, const View& a, const View& b, const View& x,
                                const WaitList& after) {
  std::vector<Report> reports;
  ops::solve(context, a, b, x, reports, after);
  return reports;
}

Report solve(const Context& context, const View& a, const View& b, const View& x,
             const WaitList& after) {
  return ops::worst_of(solve_batch(context, a, b, x, after));
}

}  // namespace cltile
