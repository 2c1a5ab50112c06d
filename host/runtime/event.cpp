#include <cltile/handles.hpp>

#include "host/runtime/opencl.hpp"

namespace cltile {

Event::Event(const Event& other) : event_(other.event_) {
  if (event_ != nullptr) runtime::check(clRetainEvent(event_), "clRetainEvent");
}

Event::~Event() {
  if (event_ != nullptr) clReleaseEvent(event_);
}

void Event::wait() const {
  if (event_ != nullptr) runtime::check(clWaitForEvents(1, &event_), "clWaitForEvents");
}

}  // namespace cltile
