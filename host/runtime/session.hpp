// The state behind a Context.
#pragma once

#include <cltile/context.hpp>
#include <mutex>

#include "host/plan/target.hpp"
#include "host/runtime/opencl.hpp"
#include "host/runtime/programs.hpp"
#include "host/runtime/scratch.hpp"

namespace cltile::runtime {

class Session {
 public:
  /// With a null queue, makes one on the device that the options choose.
  Session(cl_command_queue borrowed_queue, const ContextOptions& given_options);

  const ContextOptions options;
  const cl::CommandQueue queue;
  const cl::Context context;
  const cl::Device device;
  const bool out_of_order;
  const DeviceFacts facts;
  const plan::Target target;

  /// Guards everything below. A Call holds it.
  std::mutex mutex;
  Programs programs;
  Scratch scratch;
  /// On an out-of-order queue, the command that the next one must follow.
  Event latest;
};

}  // namespace cltile::runtime
