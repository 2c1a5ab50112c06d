#include "host/ops/elimination/reports.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cltile::ops {

ScratchReader::~ScratchReader() {
  if (cl_event event = pending_.get()) clWaitForEvents(1, &event);
}

void ScratchReader::read_bytes(Call& call, const runtime::Lease& from, std::span<std::byte> to) {
  call.enqueue("clEnqueueReadBuffer", [&](cl_command_queue queue, runtime::Order order) {
    const cl_int code =
        clEnqueueReadBuffer(queue, from.buffer(), CL_FALSE, static_cast<std::size_t>(from.offset()),
                            to.size(), to.data(), order.wait_count, order.wait_list, order.event);
    if (code == CL_SUCCESS && clRetainEvent(*order.event) == CL_SUCCESS)
      pending_ = Event(*order.event);
    return code;
  });
}

void throw_if_singular(std::string_view operation, std::span<const Report> reports, Type type) {
  const auto is_singular = [](const Report& report) { return report.info != 0; };
  const auto first = std::ranges::find_if(reports, is_singular);
  if (first == reports.end()) return;
  const std::string subject = reports.size() == 1
                                  ? "the matrix is"
                                  : fmt::format("{} of {} matrices failed; matrix {} is",
                                                std::ranges::count_if(reports, is_singular),
                                                reports.size(), first - reports.begin());
  throw SingularError(fmt::format("{}: {} singular in {}: the pivot of step {} is zero, not finite "
                                  "or too small, or the result overflows "
                                  "(rcond {:.2g})",
                                  operation, subject, name_of(type), first->info, first->rcond),
                      {reports.begin(), reports.end()});
}

Report worst_of(std::span<const Report> reports) {
  return reports.empty() ? empty_report : std::ranges::max(reports, {}, &Report::error);
}

}  // namespace cltile::ops
