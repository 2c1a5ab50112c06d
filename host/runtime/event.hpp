// Asking about an event without waiting for it.
#pragma once

#include <cltile/handles.hpp>

namespace cltile::runtime {

/// CL_COMPLETE, a positive status on the way there, or a negative error code.
cl_int status_of(Handle<cl_event> event);

/// A failed command counts as over, or it would fail every later call too.
inline bool is_unfinished(Handle<cl_event> event) {
  return event.get() != nullptr && status_of(event) > CL_COMPLETE;
}

}  // namespace cltile::runtime
