// Queues and user events in the shared context.
#pragma once

#include "host/internals.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {

inline cl::CommandQueue new_queue(cl_command_queue_properties properties = 0) {
  return {cl::Context(shared_context().opencl_context(), true),
          cl::Device(shared_context().device(), true), properties};
}

/// Holds back whatever waits for it.
class Gate {
 public:
  cl_event get() const { return event_.get(); }
  void open() { event_.setStatus(CL_COMPLETE); }

 private:
  cl::UserEvent event_{cl::Context(shared_context().opencl_context(), true)};
};

}  // namespace cltile::test
