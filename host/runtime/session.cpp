#include "host/runtime/session.hpp"

#include "host/runtime/options.hpp"

namespace cltile::runtime {
namespace {

cl::CommandQueue queue_for(cl_command_queue borrowed, const ContextOptions& options) {
  if (borrowed != nullptr) return cl::CommandQueue(borrowed, true);
  const cl::Device device(find_device(options.device).id, true);
  // The log gives device times where the queue profiles.
  const bool logs = options.log || options.log_callback;
  const cl_command_queue_properties properties = logs ? CL_QUEUE_PROFILING_ENABLE : 0;
  return {cl::Context(device), device, properties};
}

}  // namespace

Session::Session(cl_command_queue borrowed_queue, const ContextOptions& given_options)
    : options(with_environment(given_options)),
      queue(queue_for(borrowed_queue, options)),
      context(queue.getInfo<CL_QUEUE_CONTEXT>()),
      device(queue.getInfo<CL_QUEUE_DEVICE>()),
      out_of_order(
          (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0),
      facts(query_facts(device)),
      target(plan::make_target(facts, options)),
      log(options, (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) != 0),
      programs(context, device),
      scratch(context, facts.max_allocation, options.scratch_limit) {}

}  // namespace cltile::runtime
