#include <algorithm>
#include <cltile/invert.hpp>

#include "host/core/checks.hpp"
#include "host/inspect/verify.hpp"
#include "host/ops/elimination/inversion.hpp"
#include "host/ops/elimination/verify.hpp"
#include "host/ops/refine/refinement.hpp"

namespace cltile {
namespace ops {
namespace {

void check_device_reports(const Checks& checks, cl_mem buffer, const Checked& a, const Checked& x) {
  if (buffer == nullptr) return;
  const View fields(buffer, Type::float32, row_major, static_cast<std::size_t>(x.shape.batch),
                    sizeof(DeviceReport) / sizeof(float));
  const Checked reports = checks.operand("device_reports", fields, Access::write);
  checks.no_overlap(a, reports);
  checks.no_overlap(x, reports);
}

// No kernel runs for matrices of no rows.
void report_empty(Call& call, cl_mem device_reports, plan::Count batch) {
  if (device_reports == nullptr) return;
  const Operand fields{device_reports, Type::float32, plan::Shape::column_major(3, batch)};
  enqueue_fill(call, 0, 0, fields);
  enqueue_fill(call, empty_report.rcond, empty_report.rcond, fields.block(1, 0, 1, batch));
}

}  // namespace

Event invert(const Context& context, const View& a, const View& inverse,
             const InvertOptions& options, std::optional<std::span<Report>> reports,
             const WaitList& after) {
  const Checks checks(context, "invert");
  Checked input = checks.input("a", a);
  const Checked output = checks.operand("inverse", inverse, Access::read_write);
  checks.square(input);
  if (a.rows() != inverse.rows() || a.cols() != inverse.cols()) {
    checks.refuse("a is {}, but inverse is {}", dimensions(input), dimensions(output));
  }
  if (a.type() == Type::float16) checks.refuse("a is half. Convert it to float with copy()");
  const bool in_place = static_cast<const Operand&>(input) == output;
  if (!in_place) checks.feeds(input, output);
  check_device_reports(checks, options.device_reports.get(), input, output);

  cl_mem device_reports = options.device_reports.get();
  const Reporting wanted{.to_host = reports.has_value() || options.refine,
                         .to_device = device_reports != nullptr,
                         .keeps_singular_input = reports.has_value() && in_place};
  const InversePostcondition postcondition{a, inverse, wanted.keeps_singular_input != 0};
  ScratchReader reader;
  Event done = run_verified(checks, after, postcondition, [&](Call& call) {
    if (output.empty()) {
      if (reports) std::ranges::fill(*reports, empty_report);
      report_empty(call, device_reports, output.shape.batch);
      return;
    }
    const auto on_device =
        call.scratch(wanted.to_host != 0 ? output.shape.batch * plan::Count{sizeof(Report)} : 0);
    const auto enqueue = options.refine ? enqueue_refined_inversion : enqueue_inversion;
    enqueue(call, input, output, {on_device, device_reports, wanted});
    if (reports) reader.read(call, on_device, *reports);
  });
  if (reports) {
    done.wait();
    context.session().report_finished_calls();
    throw_if_singular("invert", *reports, a.type());
  }
  return done;
}

}  // namespace ops

std::vector<Report> invert_batch(const Context& context, const View& a, const View& inverse,
                                 const InvertOptions& options, const WaitList& after) {
  // A batch that cannot be real must be refused before memory is taken for its reports.
  ops::Checks(context, "invert").operand("inverse", inverse, ops::Access::read_write);
  std::vector<Report> reports(inverse.batch());
  ops::invert(context, a, inverse, options, reports, after);
  return reports;
}

Report invert(const Context& context, const View& a, const View& inverse,
              const InvertOptions& options, const WaitList& after) {
  if (inverse.batch() != 1) return ops::worst_of(invert_batch(context, a, inverse, options, after));
  Report report{};
  ops::invert(context, a, inverse, options, std::span(&report, 1), after);
  return report;
}

Event enqueue_invert(const Context& context, const View& a, const View& inverse,
                     const InvertOptions& options, const WaitList& after) {
  return ops::invert(context, a, inverse, options, std::nullopt, after);
}

}  // namespace cltile
