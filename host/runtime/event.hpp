// Asking about an event without waiting for it, and waiting for a whole queue.
#pragma once

#include <cltile/device.hpp>
#include <cltile/handles.hpp>

namespace cltile::runtime {

/// CL_COMPLETE, a positive status on the way there, or a negative error code.
cl_int status_of(Handle<cl_event> event);

/// A failed command counts as over, or it would fail every later call too.
inline bool is_unfinished(Handle<cl_event> event) {
  return event.get() != nullptr && status_of(event) > CL_COMPLETE;
}

/// As clFinish, with its code, but it also waits on Mesa 22.3 for commands that have been flushed.
cl_int finish_queue(cl_command_queue queue, const DeviceFacts& facts);

}  // namespace cltile::runtime
