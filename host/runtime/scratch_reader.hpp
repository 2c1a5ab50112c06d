// Brings results from scratch memory to the host, as part of a call.
#pragma once

#include <span>

#include "host/runtime/call.hpp"

namespace cltile::runtime {

/// Reads without blocking. Its destructor waits for that, so that an error later in the call cannot
/// free the destination under the read.
class ScratchReader {
 public:
  ScratchReader() = default;
  ScratchReader(const ScratchReader&) = delete;
  ScratchReader& operator=(const ScratchReader&) = delete;
  ~ScratchReader() {
    if (cl_event event = pending_.get()) clWaitForEvents(1, &event);
  }

  /// Fills `to` with the values from number `first` on.
  template <class Value>
  void read(Call& call, const Lease& from, std::span<Value> to, std::size_t first = 0) {
    const std::size_t offset = static_cast<std::size_t>(from.offset()) + first * sizeof(Value);
    call.enqueue("clEnqueueReadBuffer", [&](cl_command_queue queue, Order order) {
      const cl_int code =
          clEnqueueReadBuffer(queue, from.buffer(), CL_FALSE, offset, to.size_bytes(), to.data(),
                              order.wait_count, order.wait_list, order.event);
      if (code == CL_SUCCESS && clRetainEvent(*order.event) == CL_SUCCESS)
        pending_ = Event(*order.event);
      return code;
    });
  }

 private:
  Event pending_;
};

}  // namespace cltile::runtime
