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

}  // namespace

Session::Session(cl_command_queue borrowed_queue, const ContextOptions& given_options)
    : options(with_environment(given_options)),
      context(context_for(borrowed_queue, options)),
      queue(queue_for(borrowed_queue, context, options)),
      device(queue.getInfo<CL_QUEUE_DEVICE>()),
      out_of_order(
          (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0),
      facts(query_facts(device)),
      log(options, (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) != 0),
      tuning(load_tuning(facts, options, [this](std::string_view line) { log.note(line); })),
      target(plan::make_target(facts, options, &tuning)),
      programs(context, device, facts, options, log),
      scratch(context, facts.max_allocation, options.scratch_limit) {}

}  // namespace cltile::runtime
