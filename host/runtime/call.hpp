// One call's turn on a context: it plans, takes scratch memory and enqueues commands in order.
#pragma once

#include <cltile/handles.hpp>
#include <mutex>
#include <span>
#include <type_traits>
#include <vector>

#include "abi/abi.h"
#include "host/plan/launch.hpp"
#include "host/runtime/operand.hpp"
#include "host/runtime/session.hpp"

namespace cltile::runtime {

/// Column-major matrices in scratch memory, held until the end of the scope.
class ScratchMatrix {
 public:
  ScratchMatrix(Scratch& scratch, Type type, const plan::Shape& shape);
  const Operand& operand() const { return operand_; }

 private:
  Lease lease_;
  Operand operand_;
};

/// The size of a `__local` pointer argument.
struct LocalMemory {
  plan::Count bytes;
};

/// Sets a kernel's arguments from first to last.
class Arguments {
 public:
  explicit Arguments(cl_kernel kernel) : kernel_(kernel) {}

  void add(const Operand& operand);
  void add(const Lease& lease);
  void add(const Coefficient& coefficient);
  void add(LocalMemory memory) {
    check(clSetKernelArg(kernel_, next_++, static_cast<std::size_t>(memory.bytes), nullptr),
          "clSetKernelArg");
  }
  template <class Value>
  requires std::is_trivially_copyable_v<Value>
  void add(const Value& value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed as the pointer that it is.
    check(clSetKernelArg(kernel_, next_++, sizeof value, &value), "clSetKernelArg");
  }

 private:
  cl_kernel kernel_;
  cl_uint next_ = 0;
};

/// The last three parameters of an OpenCL enqueue function.
struct Order {
  cl_uint wait_count;
  const cl_event* wait_list;
  cl_event* event;
};

class Call {
 public:
  /// Holds the session's lock until it is destroyed. `record` is null unless the log is on.
  Call(Session& session, std::span<const cl_event> after, CallRecord* record);
  /// A call inside `outer` that follows nothing, on an in-order queue and scratch of its own.
  Call(const Call& outer, cl_command_queue queue, Scratch& scratch);

  Session& session() const { return session_; }
  /// Whether the commands go to the context's queue: not while measuring, nor in a self-test.
  bool is_live() const { return lock_.owns_lock() && !scratch_.is_measuring(); }
  bool is_out_of_order() const { return lock_.owns_lock() && session_.is_out_of_order(); }
  const plan::Target& target() const { return target_; }
  /// Makes the call's kernels fit for an application's buffer of this size.
  void admit_buffer(std::uint64_t bytes) {
    target_.large_buffers |= plan::needs_large_buffer_option(*target_.facts, bytes);
  }

  /// What the log will say of this call, or null where nothing is logged.
  CallRecord* record() const { return is_live() ? record_ : nullptr; }
  /// Leaves the commands of `body` out of the log and its times.
  template <class Body>
  void off_the_record(const Body& body) {
    CallRecord* record = std::exchange(record_, nullptr);
    body();
    record_ = record;
  }

  /// Runs `planner` on the target and builds the plan's kernels. Where one of them allows a
  /// smaller work-group than planned, it plans again under that limit.
  template <class Planner>
  auto prepare(const Planner& planner) {
    plan::Target fitted = target();
    return prepare(planner, fitted);
  }
  template <class Planner>
  auto prepare(const Planner& planner, plan::Target& fitted) {
    for (;;) {
      auto plan = planner(std::as_const(fitted));
      if (fits(plan.launches(), fitted)) return plan;
    }
  }

  /// For a `body` that takes several leases. It first runs with nothing enqueued, to add them up.
  /// Otherwise each could replace the scratch buffer, while the earlier ones kept theirs alive.
  template <class Body>
  void with_measured_scratch(const Body& body) {
    if (is_live()) scratch_.reserve_for(body);
    body();
  }
  Lease scratch(plan::Count bytes) { return {scratch_, bytes}; }
  cl_mem scratch_annex(plan::Count bytes) { return scratch_.annex(bytes); }
  ScratchMatrix scratch_matrix(Type type, const plan::Shape& shape) {
    return {scratch_, type, shape};
  }
  ScratchMatrix scratch_matrix(Type type, plan::Count rows, plan::Count cols,
                               plan::Count batch = 1) {
    return {scratch_, type, plan::Shape::column_major(rows, cols, batch)};
  }

  /// Launches a kernel whose parameters have the given SIGNATURE from kernels/abi.
  template <class... Parameters>
  void launch(void (* /*signature*/)(Parameters...), const plan::Launch& launch,
              std::type_identity_t<Parameters>... values) {
    if (launch.groups == 0 || scratch_.is_measuring()) return;
    const BuiltKernel& built = session_.programs().kernel(launch.kernel);
    if (record_ != nullptr) record_->add_launch(launch, built.origin);
    cl_kernel kernel = built.kernel.get();
    Arguments arguments(kernel);
    (arguments.add(values), ...);
    enqueue_kernel(kernel, launch);
  }

  /// Enqueues one command after everything that this call must follow. `command` takes the queue
  /// and an Order, and returns the code of the OpenCL function named.
  template <class Command>
  void enqueue(const char* function, const Command& command) {
    if (scratch_.is_measuring()) return;
    cl_event event = nullptr;
    const auto count = static_cast<cl_uint>(pending_.size());
    check(command(queue_, Order{count, count == 0 ? nullptr : pending_.data(), &event}), function);
    follow(Event(event));
  }

  /// Enqueues a command that only takes its place in the order, and gives its event.
  const Event& mark();

  /// The event that completes after the wait list and all of this call's commands.
  Event finish();

 private:
  bool fits(std::span<const plan::Launch* const> launches, plan::Target& target);
  void enqueue_kernel(cl_kernel kernel, const plan::Launch& launch);
  void follow(Event event);

  Session& session_;
  plan::Target target_;
  std::unique_lock<std::mutex> lock_;
  cl_command_queue queue_;
  Scratch& scratch_;
  CallRecord* record_ = nullptr;
  std::span<const cl_event> pending_;  // what the next command must be told to wait for
  std::vector<cl_event> first_waits_;
  cl_event previous_ = nullptr;
  Event last_;
};

/// Runs `body` with a Call, and gives the call's event. Under a scratch limit, `body` is first
/// run with nothing enqueued, so that a call over the limit changes nothing.
template <class Body>
Event run_recorded(const Context& context, const WaitList& after, const Body& body,
                   CallRecord* record) {
  return translating_errors([&] {
    Call call(context.session(), after.events(), record);
    if (Scratch& scratch = context.session().scratch(); scratch.is_limited()) {
      scratch.reserve_for([&] { body(call); });
    }
    body(call);
    return call.finish();
  });
}

/// As `run_recorded`, and writes the call to the log if that is on.
template <class Body>
Event run_call(const Context& context, const WaitList& after, const Body& body,
               std::string_view description = {}) {
  Log& log = context.session().log();
  if (!log.is_on()) return run_recorded(context, after, body, nullptr);
  CallRecord record{std::string(description)};
  try {
    Event done = run_recorded(context, after, body, &record);
    log.write_call(record);
    return done;
  } catch (const std::exception& error) {
    log.write_call(record, error.what());
    throw;
  }
}

}  // namespace cltile::runtime
