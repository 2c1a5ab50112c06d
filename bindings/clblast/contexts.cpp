#include "bindings/clblast/contexts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

namespace cltile::drop_in {
namespace {

constexpr std::size_t most_owners = 8;
constexpr std::size_t most_spares = 8;
// A queue that has missed this many calls gives up its place. Making a context costs about as much.
constexpr std::uint64_t idle_calls = 1000;

void check(cl_int code, const char* function) {
  if (code == CL_SUCCESS) return;
  throw DeviceError(code, fmt::format("{} failed with code {}", function, code));
}

template <class Value>
Value queue_info(cl_command_queue queue, cl_command_queue_info query) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some of the values are handles.
  check(clGetCommandQueueInfo(queue, query, sizeof value, &value, nullptr),
        "clGetCommandQueueInfo");
  return value;
}

bool is_out_of_order(cl_command_queue queue) {
  return (queue_info<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

bool is_complete(const Event& event) {
  cl_int status = CL_QUEUED;
  clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status == CL_COMPLETE;
}

// The queue is flushed, so that another may wait for the marker.
Event marker(cl_command_queue queue, const WaitList& after = {}) {
  const auto events = after.events();
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(queue, static_cast<cl_uint>(events.size()),
                                    events.empty() ? nullptr : events.data(), &event),
        "clEnqueueMarkerWithWaitList");
  clFlush(queue);
  return Event(event);
}

// A bad setting would otherwise send every call to CLBlast without a word.
Context context_on(cl_command_queue queue) try {
  return Context(queue);
} catch (const Error& error) {
  static std::once_flag once;
  std::call_once(once, [&] { fmt::print(stderr, "cltile_clblast: {}\n", error.what()); });
  throw;
}

struct Owner {
  Context context;
  std::uint64_t latest_call;
};

struct Spare {
  Context context;
  cl_command_queue borrower;  // only ever compared
  Event latest;
};

// Both lists run from the most recently used. What leaves them is destroyed outside the lock,
// since a driver may wait for a queue that is released.
class Contexts {
 public:
  // Never destroyed: a program may call CLBlast while it exits, and drivers unload in any order.
  static Contexts& all() {
    static Contexts& contexts = *new Contexts;
    return contexts;
  }

  // None if the queue has to borrow. An out-of-order one cannot, because the marker that starts a
  // loan would wait for all of its commands.
  std::optional<Context> own(cl_command_queue queue) {
    std::list<Owner> dropped;
    const std::scoped_lock lock(mutex_);
    ++calls_;
    const auto known = std::ranges::find_if(
        owners_, [&](const Owner& owner) { return owner.context.queue() == queue; });
    if (known != owners_.end()) {
      owners_.splice(owners_.begin(), owners_, known);
    } else {
      const bool has_place =
          owners_.size() < most_owners || calls_ - owners_.back().latest_call > idle_calls;
      if (!is_out_of_order(queue) && !has_place) return std::nullopt;
      owners_.push_front({context_on(queue), 0});
      trim(owners_, most_owners, dropped);
    }
    owners_.front().latest_call = calls_;
    return owners_.front().context;
  }

  // A spare that is busy for another queue would make this one wait for that one.
  Spare borrow(cl_command_queue queue) {
    auto* context = queue_info<cl_context>(queue, CL_QUEUE_CONTEXT);
    auto* device = queue_info<cl_device_id>(queue, CL_QUEUE_DEVICE);
    const std::scoped_lock lock(mutex_);
    const auto free = std::ranges::find_if(spares_, [&](const Spare& spare) {
      return spare.context.opencl_context() == context && spare.context.device() == device &&
             (spare.borrower == queue || is_complete(spare.latest));
    });
    if (free != spares_.end()) {
      Spare spare = std::move(*free);
      spares_.erase(free);
      return spare;
    }
    cl_int code = CL_SUCCESS;
    const std::unique_ptr<_cl_command_queue, decltype(&clReleaseCommandQueue)> private_queue(
        clCreateCommandQueue(context, device, 0, &code), &clReleaseCommandQueue);
    check(code, "clCreateCommandQueue");
    return {context_on(private_queue.get()), queue, {}};
  }

  void give_back(Spare spare) {
    std::list<Spare> dropped;
    const std::scoped_lock lock(mutex_);
    spares_.push_front(std::move(spare));
    trim(spares_, most_spares, dropped);
  }

  void clear() {
    std::list<Owner> owners;
    std::list<Spare> spares;
    const std::scoped_lock lock(mutex_);
    owners.swap(owners_);
    spares.swap(spares_);
  }

 private:
  template <class Entry>
  static void trim(std::list<Entry>& entries, std::size_t most, std::list<Entry>& dropped) {
    if (entries.size() > most) dropped.splice(dropped.end(), entries, std::prev(entries.end()));
  }

  std::mutex mutex_;
  std::uint64_t calls_ = 0;
  std::list<Owner> owners_;
  std::list<Spare> spares_;
};

Event enqueue_on_spare(cl_command_queue queue, const Work& work) {
  Spare spare = Contexts::all().borrow(queue);
  const Event ready = marker(queue);
  // Even after a failure, the program's later commands must follow whatever was enqueued.
  const auto rejoin = [&] {
    spare.borrower = queue;
    spare.latest = marker(spare.context.queue());
    Event done = marker(queue, spare.latest);
    Contexts::all().give_back(std::move(spare));
    return done;
  };
  try {
    work(spare.context, ready);
  } catch (...) {
    rejoin();
    throw;
  }
  return rejoin();
}

}  // namespace

Event enqueue(cl_command_queue queue, const Work& work) {
  const std::optional<Context> context = Contexts::all().own(queue);
  return context ? work(*context, {}) : enqueue_on_spare(queue, work);
}

void release_contexts() { Contexts::all().clear(); }

}  // namespace cltile::drop_in
