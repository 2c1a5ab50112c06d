#include <cltile/context.hpp>

#include "host/runtime/event.hpp"
#include "host/runtime/session.hpp"

namespace cltile {

Context::Context(Handle<cl_command_queue> queue, const ContextOptions& options)
    : session_(runtime::translating_errors(
          [&] { return std::make_shared<runtime::Session>(queue.get(), options); })) {}

cl_command_queue Context::queue() const { return session_->queue().get(); }
cl_context Context::opencl_context() const { return session_->context().get(); }
cl_device_id Context::device() const { return session_->device().get(); }
const DeviceFacts& Context::facts() const { return session_->facts(); }
bool Context::emulates_double() const { return session_->target().emulate_double; }

Kernels Context::kernels() const {
  return session_->options().kernels == Kernels::clblast ? Kernels::clblast
                                                         : session_->target().family;
}

void Context::finish() const {
  runtime::check(runtime::finish_queue(queue(), facts()), "clFinish");
  session_->report_finished_calls();
}

std::size_t Context::scratch_size() const {
  const auto lock = session_->lock();
  return static_cast<std::size_t>(session_->scratch().size());
}

void Context::reserve_scratch(std::size_t bytes) const {
  const auto lock = session_->lock();
  runtime::translating_errors([&] { session_->scratch().reserve(bytes); });
}

void Context::release_scratch() const {
  const auto lock = session_->lock();
  runtime::translating_errors([&] { session_->scratch().release(); });
}

}  // namespace cltile
