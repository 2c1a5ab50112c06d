#include "host/inspect/snapshot.hpp"

#include "host/core/strips.hpp"

namespace cltile::ops {
namespace {

void copy_strip(runtime::Call& call, cl_mem from, cl_mem to, const Strip& strip) {
  const char* name = strip.count == 1 ? "clEnqueueCopyBuffer" : "clEnqueueCopyBufferRect";
  call.enqueue(name, [&](cl_command_queue queue, runtime::Order order) {
    if (strip.count == 1) {
      return clEnqueueCopyBuffer(queue, from, to, strip.device_start, strip.host_start, strip.width,
                                 order.wait_count, order.wait_list, order.event);
    }
    return clEnqueueCopyBufferRect(queue, from, to, strip.device_origin().data(),
                                   strip.host_origin().data(), strip.region().data(),
                                   strip.device_pitch, 0, strip.host_pitch, 0, order.wait_count,
                                   order.wait_list, order.event);
  });
}

std::shared_ptr<const void> map_for_reading(runtime::Call& call, const cl::Buffer& buffer,
                                            std::size_t bytes) {
  void* address = nullptr;
  cl::Event mapped;
  call.enqueue("clEnqueueMapBuffer", [&](cl_command_queue queue, runtime::Order order) {
    cl_int code = CL_SUCCESS;
    address = clEnqueueMapBuffer(queue, buffer.get(), CL_FALSE, CL_MAP_READ, 0, bytes,
                                 order.wait_count, order.wait_list, order.event, &code);
    if (code == CL_SUCCESS) mapped = cl::Event(*order.event, true);
    return code;
  });
  return {address, [queue = call.session().queue(), buffer, mapped](void* start) {
            clEnqueueUnmapMemObject(queue.get(), buffer.get(), start, 1, &mapped(), nullptr);
          }};
}

}  // namespace

Snapshot::Snapshot(runtime::Call& call, const View& view)
    : view_(view.batch() > 1 && view.batch_stride() == 0 ? view.item(0) : view) {
  if (view_.empty()) return;
  const std::size_t bytes =
      saturating_multiply_add(rows() * cols(), view_.batch() * size_of(type()), 0);
  const cl::Buffer copy(call.session().context(), CL_MEM_ALLOC_HOST_PTR, bytes);
  for_each_strip(view_,
                 [&](const Strip& strip) { copy_strip(call, view_.buffer(), copy.get(), strip); });
  elements_ = map_for_reading(call, copy, bytes);
}

std::complex<double> Snapshot::operator()(std::size_t item, std::size_t row,
                                          std::size_t col) const {
  auto [line, place] = view_.layout() == row_major ? std::pair(row, col) : std::pair(col, row);
  if (view_.is_reversed()) line = line_count(view_) - 1 - line;
  if (view_.batch() > 1) line += item * line_count(view_);
  const std::size_t index = line * line_length(view_) + place;
  const Scalar value = visit_type(
      type(), [&]<class T>(T) { return Scalar(static_cast<const T*>(elements_.get())[index]); });
  return {value.re, view_.is_conjugated() && is_complex(type()) ? 0 - value.im : value.im};
}

}  // namespace cltile::ops
