// The state behind a Context.
#pragma once

#include <cltile/context.hpp>
#include <mutex>

#include "host/plan/tuning.hpp"
#include "host/runtime/kernel_health.hpp"
#include "host/runtime/log.hpp"
#include "host/runtime/opencl.hpp"
#include "host/runtime/programs.hpp"
#include "host/runtime/result_checks.hpp"
#include "host/runtime/scratch.hpp"

namespace cltile::runtime {

class Session {
 public:
  /// With a null queue, makes one on the device that the options choose.
  Session(cl_command_queue borrowed_queue, const ContextOptions& options);

  const ContextOptions& options() const { return options_; }
  const cl::Context& context() const { return context_; }
  const cl::CommandQueue& queue() const { return queue_; }
  const cl::Device& device() const { return device_; }
  bool is_out_of_order() const { return is_out_of_order_; }
  const DeviceFacts& facts() const { return facts_; }
  const plan::Target& target() const { return target_; }

  /// These two have locks of their own.
  Log& log() { return log_; }
  ResultChecks& result_checks() { return result_checks_; }
  /// After a wait: caches the kernels of the calls that have finished, logs their times, and
  /// verifies their results.
  void report_finished_calls();

  /// Guards everything below. A Call holds it.
  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }
  Programs& programs() { return programs_; }
  Scratch& scratch() { return scratch_; }
  KernelHealth& health() { return health_; }
  /// Throws BuildError. A kernel that has failed once is not built again.
  const BuiltKernel& usable_kernel(const plan::KernelSpec& kernel);
  /// On an out-of-order queue, the command that the next one must follow.
  const Event& latest() const { return latest_; }
  void set_latest(Event event) { latest_ = std::move(event); }
  /// Made on first use beside an out-of-order queue, since CLBlast takes no wait list.
  cl::CommandQueue& in_order_queue();

 private:
  friend class cltile::Internals;

  const ContextOptions options_;
  const cl::Context context_;
  const cl::CommandQueue queue_;
  const cl::Device device_;
  const bool is_out_of_order_;
  DeviceFacts facts_;
  Log log_;
  ResultChecks result_checks_{log_};
  plan::Tuning tuning_;
  plan::Target target_;

  std::mutex mutex_;
  Programs programs_;
  Scratch scratch_;
  KernelHealth health_;
  Event latest_;
  cl::CommandQueue in_order_queue_;
};

}  // namespace cltile::runtime
