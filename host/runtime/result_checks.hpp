// When verify mode looks at a result: at once, unless waiting for it could deadlock.
#pragma once

#include <cltile/handles.hpp>
#include <deque>
#include <functional>
#include <mutex>
#include <span>

#include "host/runtime/log.hpp"

namespace cltile::runtime {

struct ResultCheck {
  Event turn;  ///< completes when nothing holds the call up any longer
  Event done;
  std::function<void()> verify;  ///< throws VerifyError
};

/// A call may be held up by a user event that its own thread will set later. Its check is then
/// put off until someone finds the call finished.
class ResultChecks {
 public:
  explicit ResultChecks(Log& log) : log_(log) {}
  ResultChecks(const ResultChecks&) = delete;
  ResultChecks& operator=(const ResultChecks&) = delete;
  /// Cannot throw, so it writes a wrong result to the log.
  ~ResultChecks();

  /// `after` is the call's wait list, and its queue has been flushed.
  void run_or_put_off(ResultCheck check, std::span<const cl_event> after);
  /// Runs the checks that were put off and whose calls have finished.
  void catch_up();

 private:
  bool is_held_up(const ResultCheck& check, std::span<const cl_event> after);

  Log& log_;
  std::mutex mutex_;
  std::deque<ResultCheck> put_off_;
};

}  // namespace cltile::runtime
