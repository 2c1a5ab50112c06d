// Reports on their way from a kernel to the caller.
#pragma once

#include <cltile/error.hpp>
#include <span>
#include <string_view>

#include "host/ops/steps.hpp"

namespace cltile::ops {

inline constexpr Report empty_report{.info = 0, .rcond = 1, .error = 0};

/// Mirrors invert/report.cl.
struct Reporting {
  cl_int first_item = 0;
  cl_int to_host = 0;
  cl_int to_device = 0;
  cl_int keeps_singular_input = 0;
};

/// Where the reports go: REPORT_PARAMETERS in a kernel.
struct ReportTargets {
  const runtime::Lease& host;
  cl_mem device;
  Reporting wanted;
};

/// `to` is filled once the call's event has completed.
void read_scratch(Call& call, const runtime::Lease& from, std::span<std::byte> to);

inline void read_reports(Call& call, const runtime::Lease& from, std::span<Report> to) {
  read_scratch(call, from, std::as_writable_bytes(to));
}

void throw_if_singular(std::string_view operation, std::span<const Report> reports, Type type);

/// The report with the largest error.
Report worst_of(std::span<const Report> reports);

}  // namespace cltile::ops
