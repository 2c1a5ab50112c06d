#include "host/runtime/result_checks.hpp"

#include <algorithm>
#include <chrono>
#include <cltile/error.hpp>
#include <thread>

#include "host/runtime/event.hpp"
#include "host/runtime/opencl.hpp"

namespace cltile::runtime {
namespace {

bool is_unset_user_event(cl_event event) {
  cl_command_type type = 0;
  check(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr),
        "clGetEventInfo");
  return type == CL_COMMAND_USER && is_unfinished(event);
}

// OpenCL has no wait with a time limit.
bool finishes_within_a_second(const Event& event) {
  using std::chrono::microseconds;
  for (microseconds pause(50); is_unfinished(event); pause += pause / 4) {
    if (pause > microseconds(250'000)) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

}  // namespace

ResultChecks::~ResultChecks() {
  try {
    catch_up();
  } catch (const std::exception& error) {
    log_.write(error.what());
  }
}

// A user event can also hide behind any command of the application's, which only time reveals.
bool ResultChecks::is_held_up(const ResultCheck& check, std::span<const cl_event> after) {
  if (std::ranges::any_of(after, is_unset_user_event)) return true;
  if (const std::scoped_lock lock(mutex_);
      !put_off_.empty() && is_unfinished(put_off_.back().turn)) {
    return true;
  }
  return !finishes_within_a_second(check.turn);
}

void ResultChecks::run_or_put_off(ResultCheck check, std::span<const cl_event> after) {
  if (is_held_up(check, after)) {
    const std::scoped_lock lock(mutex_);
    put_off_.push_back(std::move(check));
  } else if (status_of(check.turn) == CL_COMPLETE) {
    check.done.wait();
    check.verify();
  }
}

void ResultChecks::catch_up() {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (put_off_.empty() || is_unfinished(put_off_.front().done)) return;
    const ResultCheck check = std::move(put_off_.front());
    put_off_.pop_front();
    lock.unlock();
    if (status_of(check.turn) == CL_COMPLETE && status_of(check.done) == CL_COMPLETE)
      check.verify();
  }
}

}  // namespace cltile::runtime
