#include "host/ops/elimination/reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/invert.hpp>

#include "host/runtime/scratch_reader.hpp"

namespace cltile::ops {
namespace {

using abi::Failure;

static_assert(sizeof(Report) == sizeof(abi::ReportForHost) &&
              offsetof(Report, rcond) == offsetof(abi::ReportForHost, rcond));
static_assert(sizeof(DeviceReport) == sizeof(abi::ReportForDevice));

Failure failure_in(const Report& report) {
  return static_cast<Failure>(report.info >> abi::FAILURE_SHIFT);
}
bool has_failed(const Report& report) { return report.info != 0; }
bool has_grown(const Report& report) { return failure_in(report) == Failure::failure_growth; }

std::string explain(Failure failure, const Report& report, Type type) {
  switch (failure) {
    case Failure::failure_underflow:
      return fmt::format("the result underflows: it is too small for {}", name_of(type));
    case Failure::failure_overflow:
      return fmt::format("the result overflows: it is too large for {}", name_of(type));
    case Failure::failure_b_not_finite: return "b is not finite: it holds a NaN or an infinity";
    case Failure::failure_a_not_finite:
      return "the matrix is not finite: it holds a NaN or an infinity";
    case Failure::failure_growth:
      return fmt::format("growing pivots leave no correct digit in {}", name_of(type));
    case Failure::failure_not_symmetric:
      return fmt::format("the matrix is not {}, so it is not positive definite",
                         is_complex(type) ? "Hermitian" : "symmetric");
    case Failure::failure_not_definite:
      return fmt::format(
          "the matrix is not positive definite in {}: the pivot of step {} is not positive",
          name_of(type), report.info);
    default:
      return fmt::format(
          "the matrix is singular in {}: no digit of the result would be correct "
          "(rcond {:.2g}; the weakest pivot is that of step {})",
          name_of(type), report.rcond, report.info);
  }
}

Cause cause_of(Failure failure) {
  switch (failure) {
    case Failure::no_failure: return Cause::none;
    case Failure::failure_underflow: return Cause::underflow;
    case Failure::failure_overflow: return Cause::overflow;
    case Failure::failure_a_not_finite:
    case Failure::failure_b_not_finite: return Cause::not_finite;
    case Failure::failure_growth: return Cause::growing_pivots;
    case Failure::failure_not_symmetric: return Cause::not_symmetric;
    case Failure::failure_not_definite: return Cause::not_positive_definite;
    default: return Cause::singular;
  }
}

// Leaves each report's `info` as the caller expects it.
void throw_for_failures(std::string_view operation, std::span<Report> reports, Type type) {
  if (std::ranges::none_of(reports, [](const Report& report) { return has_failed(report); }))
    return;
  const auto failed = std::ranges::count_if(reports, has_failed);
  // The matrices' own faults go before those of B.
  auto blamed = std::ranges::find_if(reports, [](const Report& report) {
    return has_failed(report) && failure_in(report) != Failure::failure_b_not_finite;
  });
  if (blamed == reports.end()) blamed = std::ranges::find_if(reports, has_failed);
  const Failure failure = failure_in(*blamed);
  const bool was_cut_short =
      std::ranges::count(reports, Failure::failure_cut_short, failure_in) > 0;
  std::vector<Cause> causes;
  for (Report& report : reports) {
    causes.push_back(cause_of(failure_in(report)));
    report.info &= (1 << abi::FAILURE_SHIFT) - 1;
  }
  if (was_cut_short) {
    throw Unsupported(
        fmt::format("{}: this device cut a long loop short, so the result is lost. "
                    "Choose another device",
                    operation));
  }
  const std::string place = reports.size() == 1
                                ? ""
                                : fmt::format("{} of {} matrices failed; at matrix {}, ", failed,
                                              reports.size(), blamed - reports.begin());
  const std::string message =
      fmt::format("{}: {}{}", operation, place, explain(failure, *blamed, type));
  const std::vector<Report> all(reports.begin(), reports.end());
  if (failure == Failure::failure_b_not_finite) throw NotFiniteError(message, all, causes);
  throw SingularError(message, all, causes);
}

// A vector with an element for each matrix, or a batch of single elements, as the latter.
Checked one_for_each(const Checks& checks, std::string_view name, const View& view, Type type,
                     plan::Count batch) {
  Checked checked = checks.operand(name, view, Access::write);
  if (checked.type != type)
    checks.refuse("{} must be {}, but it is {}", name, name_of(type), name_of(checked.type));
  plan::Shape& shape = checked.shape;
  if (shape.element_count() != batch ||
      (batch > 0 && std::max({shape.rows, shape.cols, shape.batch}) != batch)) {
    checks.refuse("{} needs an element for each of {} matrices, but it is {}", name, batch,
                  describe(view));
  }
  if (shape.batch == 1) shape.batch_step = shape.rows > 1 ? shape.row_step : shape.col_step;
  shape = shape.block(0, 0, 1, 1).items(0, batch);
  return checked;
}

}  // namespace

Reporter::Reporter(const Checks& checks, const SolveOptions& options, Type type, plan::Count n,
                   plan::Count batch, std::initializer_list<const Checked*> operands)
    : checks_(checks), type_(type), n_(n), batch_(batch) {
  outputs_.job.definite = options.positive_definite ? 1 : 0;
  std::vector<Checked> own;
  if (cl_mem buffer = options.device_reports.get()) {
    const View fields(buffer, Type::float32, row_major, static_cast<std::size_t>(batch),
                      sizeof(DeviceReport) / sizeof(float));
    own.push_back(checks.operand("device_reports", fields, Access::write));
    outputs_.device_reports = buffer;
    outputs_.job.reports_to_device = 1;
  }
  if (options.log_abs_det) {
    outputs_.log_modulus = own.emplace_back(
        one_for_each(checks, "log_abs_det", *options.log_abs_det, real_type(type), batch));
  }
  if (options.det_sign)
    outputs_.sign =
        own.emplace_back(one_for_each(checks, "det_sign", *options.det_sign, type, batch));
  for (auto output = own.begin(); output != own.end(); ++output) {
    for (const Checked* operand : operands) checks.no_overlap(*operand, *output);
    for (auto earlier = own.begin(); earlier != output; ++earlier)
      checks.no_overlap(*earlier, *output);
  }
}

// No kernel runs for matrices of no rows. Their determinant is 1.
void Reporter::fill_for_empty_matrices(Call& call) const {
  enqueue_fill(call, 0, 0, outputs_.log_modulus);
  enqueue_fill(call, 1, 1, outputs_.sign);
  if (outputs_.device_reports == nullptr) return;
  const Operand fields{outputs_.device_reports, Type::float32,
                       plan::Shape::column_major(3, batch_)};
  enqueue_fill(call, 0, 0, fields);
  enqueue_fill(call, empty_report.rcond, empty_report.rcond, fields.block(1, 0, 1, batch_));
}

// After the first, an attempt takes only the runs of matrices whose pivots grew.
Event Reporter::attempt(const Runner& runner, const WaitList& after, ReportPlaces reports,
                        const Body& body, Outputs outputs) const {
  std::vector<std::pair<plan::Count, plan::Count>> runs;
  if (outputs.job.first_attempt == abi::Attempt::attempt_natural) {
    runs.emplace_back(0, batch_);
  } else if (reports) {
    for (auto end = reports->begin(); end != reports->end();) {
      const auto begin = std::find_if(end, reports->end(), has_grown);
      end = std::find_if_not(begin, reports->end(), has_grown);
      if (end != begin) runs.emplace_back(begin - reports->begin(), end - begin);
    }
  }
  runtime::ScratchReader reader;
  Event done = runner(after, [&](Call& call) {
    const auto on_device =
        call.scratch(outputs.job.reports_to_host * batch_ * plan::Count{sizeof(Report)});
    outputs.reports = &on_device;
    for (const auto& [first, count] : runs) {
      body(call, first, count, outputs.items(first, count));
      if (reports) reader.read(call, on_device, reports->subspan(first, count), first);
    }
  });
  if (reports) done.wait();
  return done;
}

Event Reporter::run(const Runner& runner, const WaitList& after, ReportPlaces reports,
                    const Body& body, bool reads_reports) const {
  if (n_ == 0 || batch_ == 0) {
    Event done = checks_.run(after, [&](Call& call) { fill_for_empty_matrices(call); });
    if (!reports) return done;
    std::ranges::fill(*reports, empty_report);
    done.wait();
    checks_.context().session().report_finished_calls();
    return done;
  }

  bool host_retries = false;
  Outputs outputs = outputs_;
  outputs.job.reports_to_host = reports || reads_reports ? 1 : 0;
  outputs.host_retries = reports ? &host_retries : nullptr;
  Event done = attempt(runner, after, reports, body, outputs);
  if (!reports) return done;
  for (const auto next : {abi::Attempt::attempt_reversed, abi::Attempt::attempt_last}) {
    if (!host_retries || std::ranges::none_of(*reports, has_grown)) break;
    outputs.job.first_attempt = next;
    done = attempt(runner, {}, reports, body, outputs);
  }
  checks_.context().session().report_finished_calls();
  throw_for_failures(checks_.operation(), *reports, type_);
  return done;
}

Report worst_of(std::span<const Report> reports) {
  return reports.empty() ? empty_report
                         : *std::ranges::max_element(
                               reports, {}, [](const Report& report) { return report.error; });
}

}  // namespace cltile::ops
