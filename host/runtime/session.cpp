#include "host/runtime/session.hpp"

#include "host/runtime/options.hpp"
#include "host/runtime/tuning_file.hpp"

namespace cltile::runtime {
namespace {

// Held from the start: Intel's CPU runtime drops a context that only a queue refers to.
cl::Context context_for(cl_command_queue borrowed, const ContextOptions& options) {
  if (borrowed != nullptr) return cl::CommandQueue(borrowed, true).getInfo<CL_QUEUE_CONTEXT>();
  return {cl::Device(find_device(options.device).id, true)};
}

cl::CommandQueue queue_for(cl_command_queue borrowed, const cl::Context& context,
                           const ContextOptions& options) {
  if (borrowed != nullptr) return cl::CommandQueue(borrowed, true);
  // The log gives device times where the queue profiles.
  const bool logs = options.log || options.log_callback;
  const cl_command_queue_properties properties = logs ? CL_QUEUE_PROFILING_ENABLE : 0;
  return {context, context.getInfo<CL_CONTEXT_DEVICES>().at(0), properties};
}

bool has_property(const cl::CommandQueue& queue, cl_command_queue_properties property) {
  return (queue.getInfo<CL_QUEUE_PROPERTIES>() & property) != 0;
}

}  // namespace

Session::Session(cl_command_queue borrowed_queue, const ContextOptions& options)
    : options_(with_environment(options)),
      context_(context_for(borrowed_queue, options_)),
      queue_(queue_for(borrowed_queue, context_, options_)),
      device_(queue_.getInfo<CL_QUEUE_DEVICE>()),
      is_out_of_order_(has_property(queue_, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)),
      facts_(query_facts(device_)),
      log_(options_, has_property(queue_, CL_QUEUE_PROFILING_ENABLE)),
      tuning_(load_tuning(facts_, options_, [this](std::string_view line) { log_.note(line); })),
      target_(plan::make_target(facts_, options_, &tuning_)),
      programs_(context_, device_, facts_, options_, log_),
      scratch_(context_, facts_.max_allocation, options_.scratch_limit) {}

void Session::report_finished_calls() {
  programs_.store_launched();
  log_.write_times();
  if (options_.verify) result_checks_.catch_up();
}

const BuiltKernel& Session::usable_kernel(const plan::KernelSpec& kernel) {
  health_.rethrow_failure(kernel);
  try {
    return programs_.kernel(kernel);
  } catch (const BuildError& error) {
    health_.fail(kernel, error);
    throw;
  }
}

cl::CommandQueue& Session::in_order_queue() {
  if (in_order_queue_.get() == nullptr) in_order_queue_ = {context_, device_};
  return in_order_queue_;
}

}  // namespace cltile::runtime
