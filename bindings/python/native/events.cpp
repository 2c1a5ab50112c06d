#include "bindings/python/native/events.hpp"

#include <algorithm>
#include <cltile/error.hpp>

namespace cltile::python {
namespace {

// A command may wait for another queue's event only once that queue is flushed.
void flush(cl_command_queue queue) {
  if (const cl_int code = clFlush(queue); code != CL_SUCCESS) {
    throw DeviceError(code, "clFlush failed");
  }
}

bool is_complete(cl_event event) {
  cl_int status = CL_QUEUED;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status == CL_COMPLETE;
}

py::object adopted_by_pyopencl(Event event) {
  static py::handle adopt;  // not initialised in place, because an import can release the GIL
  if (!adopt) {
    adopt =
        py::object(py::module_::import("pyopencl").attr("Event").attr("from_int_ptr")).release();
  }
  py::object adopted = adopt(reinterpret_cast<std::intptr_t>(event.get()), /*retain=*/false);
  event.release();
  return adopted;
}

}  // namespace

ArrayEvents::ArrayEvents(const Context& context, std::span<const Argument> arguments)
    : queue_(context.queue()) {
  static const Attribute events("events"), queue("queue");
  for (const Argument& argument : arguments) {
    if (argument.array.is_none() || py::isinstance<py::buffer>(argument.array)) continue;
    if (const py::object own = queue.of(argument.array); !own.is_none()) {
      if (auto* other = handle_of<cl_command_queue>(own); other != queue_) {
        flush(other);
        crosses_queues_ = true;
      }
    }
    const py::list list = events.of(argument.array);
    if (std::ranges::any_of(lists_, [&](py::handle seen) { return seen.is(list); })) continue;
    lists_.push_back(list);
    for (const py::handle event : list) {
      if (std::ranges::any_of(awaited_, [&](py::handle seen) { return seen.is(event); })) continue;
      awaited_.push_back(py::reinterpret_borrow<py::object>(event));
      handles_.push_back(handle_of<cl_event>(event));
    }
  }
}

// PyOpenCL's own add_event waits once a list is long. Here the new event replaces those that it
// follows. An unfinished transfer's event stays, because its destructor would wait.
void ArrayEvents::add(Event done) const {
  if (lists_.empty() || done.get() == nullptr) return;
  if (crosses_queues_) flush(queue_);
  const py::object latest = adopted_by_pyopencl(std::move(done));
  const auto is_replaced = [&](py::handle event) {
    const auto found =
        std::ranges::find(awaited_, event.ptr(), [](const py::object& one) { return one.ptr(); });
    return found != awaited_.end() && (Py_TYPE(event.ptr()) == Py_TYPE(latest.ptr()) ||
                                       is_complete(handles_[found - awaited_.begin()]));
  };
  for (py::list list : lists_) {
    for (Py_ssize_t index = PyList_GET_SIZE(list.ptr()); index-- > 0;) {
      if (is_replaced(list[index])) PySequence_DelItem(list.ptr(), index);
    }
    list.append(latest);
  }
}

}  // namespace cltile::python
