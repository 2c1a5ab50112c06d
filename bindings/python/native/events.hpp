// The order of a call among PyOpenCL's commands, which each array keeps as a list of events.
#pragma once

#include <span>
#include <vector>

#include "bindings/python/native/operand.hpp"

namespace cltile::python {

/// Only `wait_list` may be used without the GIL.
class ArrayEvents {
 public:
  ArrayEvents(const Context& context, std::span<const Argument> arguments);

  WaitList wait_list() const { return handles_; }
  /// Adds the call's event to every array, so that no later write overtakes a read either.
  void add(Event done) const;

 private:
  cl_command_queue queue_;
  bool crosses_queues_ = false;
  std::vector<py::list> lists_;
  std::vector<py::object> awaited_;
  std::vector<cl_event> handles_;  // one for each of awaited_
};

}  // namespace cltile::python
