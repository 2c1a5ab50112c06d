#include "host/runtime/event.hpp"

#include "host/runtime/opencl.hpp"

namespace cltile {

Event::Event(const Event& other) : event_(other.event_) {
  if (event_ != nullptr) runtime::check(clRetainEvent(event_), "clRetainEvent");
}

Event::~Event() {
  if (event_ != nullptr) clReleaseEvent(event_);
}

void Event::wait() const {
  if (event_ == nullptr) return;
  const cl_int code = clWaitForEvents(1, &event_);
  // If the wait itself failed, a transfer may still use memory that the exception will free.
  if (code != CL_SUCCESS) clWaitForEvents(1, &event_);
  runtime::check(code, "clWaitForEvents");
}

cl_int runtime::status_of(Handle<cl_event> event) {
  cl_int status = CL_COMPLETE;
  check(clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                       nullptr),
        "clGetEventInfo");
  return status;
}

cl_int runtime::finish_queue(cl_command_queue queue, const DeviceFacts& facts) {
  // Its clFinish waits only for the last command that it flushes itself. Others are spared the
  // cost.
  const cl_int marked = facts.platform == "rusticl"
                            ? clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr)
                            : CL_SUCCESS;
  const cl_int finished = clFinish(queue);
  return marked != CL_SUCCESS ? marked : finished;
}

}  // namespace cltile
