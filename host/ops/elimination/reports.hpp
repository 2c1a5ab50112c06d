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

/// Reads scratch memory without blocking. Its destructor waits for that, so that an error later in
/// the call cannot free the destination under the read.
class ScratchReader {
 public:
  ScratchReader() = default;
  ScratchReader(const ScratchReader&) = delete;
  ScratchReader& operator=(const ScratchReader&) = delete;
  ~ScratchReader();

  template <class Value>
  void read(Call& call, const runtime::Lease& from, std::span<Value> to) {
    read_bytes(call, from, std::as_writable_bytes(to));
  }

 private:
  void read_bytes(Call& call, const runtime::Lease& from, std::span<std::byte> to);

  Event pending_;
};

void throw_if_singular(std::string_view operation, std::span<const Report> reports, Type type);

/// The report with the largest error.
Report worst_of(std::span<const Report> reports);

}  // namespace cltile::ops
