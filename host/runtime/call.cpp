#include "host/runtime/call.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>
#include <limits>

#include "host/runtime/event.hpp"

namespace cltile::runtime {

ScratchMatrix::ScratchMatrix(Scratch& scratch, Type type, const plan::Shape& shape)
    : lease_(scratch, shape.batch_step * shape.batch * static_cast<plan::Count>(size_of(type))),
      operand_{lease_.buffer(), type, shape} {
  operand_.shape.offset = lease_.offset() / static_cast<plan::Count>(size_of(type));
}

void Arguments::add(const Operand& operand) {
  const plan::Shape& shape = operand.shape;
  add(operand.buffer);
  add(abi::Shape{.offset = shape.offset,
                 .row_step = shape.row_step,
                 .col_step = shape.col_step,
                 .batch_step = shape.batch_step,
                 .rows = shape.rows,
                 .cols = shape.cols,
                 .batch = shape.batch,
                 .conjugate = shape.conjugate});
}

void Arguments::add(const Lease& lease) {
  add(lease.buffer());
  add(lease.offset());
}

void Arguments::add(const Coefficient& coefficient) {
  const auto [re, im] = coefficient.value;
  if (format_of(coefficient.type).computed_in == Type::float64) {
    add(std::array{re, im});
  } else {
    add(std::array{static_cast<float>(re), static_cast<float>(im)});
  }
}

Call::Call(Session& session, std::span<const cl_event> after, CallRecord* record)
    : session_(session),
      target_(session.target()),
      lock_(session.lock()),
      queue_(session.queue().get()),
      scratch_(session.scratch()),
      record_(record),
      pending_(after) {
  if (is_unfinished(session.latest())) {
    first_waits_.assign(after.begin(), after.end());
    first_waits_.push_back(session.latest().get());
    pending_ = first_waits_;
  }
}

Call::Call(const Call& outer, cl_command_queue queue, Scratch& scratch)
    : session_(outer.session_), target_(outer.target_), queue_(queue), scratch_(scratch) {}

bool Call::fits(std::span<const plan::Launch* const> launches, plan::Target& target) {
  std::vector<plan::KernelSpec> missing;
  for (const plan::Launch* launch : launches) {
    if (launch->groups > 0 && session_.programs().is_worth_prefetching(launch->kernel) &&
        !session_.health().has_failed(launch->kernel) &&
        std::ranges::count(missing, launch->kernel) == 0) {
      missing.push_back(launch->kernel);
    }
  }
  if (missing.size() > 1) session_.programs().prefetch(missing);

  for (const plan::Launch* launch : launches) {
    if (launch->groups == 0) continue;
    const plan::Count limit = session_.usable_kernel(launch->kernel).max_group_size;
    if (launch->kernel.group_size() <= limit) continue;
    if (limit >= target.max_group_size) {
      throw BuildError(fmt::format("{} needs work-groups of {}, but the device allows it only {}",
                                   launch->kernel.file(), launch->kernel.group_size(), limit));
    }
    target.max_group_size = limit;
    return false;
  }
  return true;
}

void Call::enqueue_kernel(cl_kernel kernel, const plan::Launch& launch) {
  const auto group = static_cast<std::size_t>(launch.kernel.group_size());
  if (launch.groups * launch.kernel.group_size() > std::numeric_limits<cl_uint>::max()) {
    throw Unsupported(
        fmt::format("{} would need {} work-groups of {}, but drivers count work-items in 32 bits. "
                    "Split the call",
                    launch.kernel.name(), launch.groups, group));
  }
  const plan::Count step = launch.groups_at_once > 0 ? launch.groups_at_once : launch.groups;
  session_.programs().before_launch(kernel);
  if (is_live()) session_.programs().end_builds();
  for (plan::Count first = 0; first < launch.groups; first += step) {
    const std::size_t offset = static_cast<std::size_t>(first) * group;
    const std::size_t size =
        static_cast<std::size_t>(std::min(step, launch.groups - first)) * group;
    // Without a flush, a driver would join the pieces into one long submission again.
    if (first > 0) check(clFlush(queue_), "clFlush");
    enqueue("clEnqueueNDRangeKernel", [&](cl_command_queue queue, Order order) {
      return clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &size, &group, order.wait_count,
                                    order.wait_list, order.event);
    });
  }
  session_.programs().after_launch(kernel, last_);
}

void Call::follow(Event event) {
  last_ = std::move(event);
  if (record_ != nullptr) record_->add_command(last_);
  pending_ = {};
  if (is_out_of_order()) {
    session_.set_latest(last_);
    previous_ = last_.get();
    pending_ = {&previous_, 1};
  }
}

const Event& Call::mark() {
  enqueue("clEnqueueMarkerWithWaitList", [&](cl_command_queue queue, Order order) {
    if (order.wait_count > 0 || !is_out_of_order()) {
      return clEnqueueMarkerWithWaitList(queue, order.wait_count, order.wait_list, order.event);
    }
    // With no list, a marker would wait for all of the application's commands too.
    cl::UserEvent done(session_.context());
    done.setStatus(CL_COMPLETE);
    return clEnqueueMarkerWithWaitList(queue, 1, &done(), order.event);
  });
  return last_;
}

Event Call::finish() {
  if (last_.get() == nullptr) off_the_record([&] { mark(); });
  session_.programs().store_launched();
  return std::move(last_);
}

}  // namespace cltile::runtime
