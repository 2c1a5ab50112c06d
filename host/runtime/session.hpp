// The state behind a Context.
#pragma once

#include <cltile/context.hpp>
#include <cltile/fallback.hpp>
#include <list>
#include <mutex>
#include <string>
#include <unordered_map>

#include "host/plan/tuning.hpp"
#include "host/runtime/log.hpp"
#include "host/runtime/opencl.hpp"
#include "host/runtime/programs.hpp"
#include "host/runtime/result_checks.hpp"
#include "host/runtime/scratch.hpp"

namespace cltile::runtime {

class Session {
 public:
  /// With a null queue, makes one on the device that the options choose.
  Session(cl_command_queue borrowed_queue, const ContextOptions& given_options);

  /// After a wait: caches the kernels of the calls that have finished, logs their times, and
  /// verifies their results.
  void report_finished_calls() {
    programs.store_launched();
    log.write_times();
    if (options.verify) result_checks.catch_up();
  }

  const ContextOptions options;
  const cl::Context context;
  const cl::CommandQueue queue;
  const cl::Device device;
  const bool out_of_order;
  DeviceFacts facts;  ///< changed only by tests, to plan as for another device

  /// These two have locks of their own.
  Log log;
  ResultChecks result_checks{log};

  /// Only the tuner and tests change it, between the calls of a context of their own.
  plan::Tuning tuning;
  const plan::Target target;

  /// Guards everything below. A Call holds it.
  std::mutex mutex;
  Programs programs;
  Scratch scratch;
  /// On an out-of-order queue, the command that the next one must follow.
  Event latest;

  /// Why a kernel cannot be used; empty for one that has passed its known-answer check.
  std::unordered_map<plan::KernelSpec, std::string, plan::KernelSpec::Hash> verdicts;
  /// A list, because the C interface hands out pointers into its strings.
  std::list<Fallback> fallbacks;
  /// Off only where a test needs a wrong kernel to get through.
  bool checks_known_answers = true;
  /// Made on first use beside an out-of-order queue, since CLBlast takes no wait list.
  cl::CommandQueue in_order_queue;
};

}  // namespace cltile::runtime
