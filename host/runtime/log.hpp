// The call log: a line when a call has been enqueued, and later one with its time on the device.
#pragma once

#include <cltile/context.hpp>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "host/plan/launch.hpp"

namespace cltile::runtime {

/// What one call did. It exists only while the log is on.
struct CallRecord {
  /// All the launches of one kernel.
  struct Launches {
    plan::KernelSpec kernel;
    std::string_view origin;
    plan::Count count = 0;
    plan::Count most_groups = 0;
  };

  /// "gemm(a: 9×6 row-major float; ...)". Without one, a call is logged only if it runs a kernel.
  std::string description;
  std::vector<std::string> notes{};
  std::vector<Launches> launches{};
  Event first{}, last{};

  /// Keeps each distinct note once.
  void note(std::string text);
  void add_launch(const plan::Launch& launch, std::string_view origin);
  void add_command(const Event& event);
};

/// Lines are written only by threads that are inside the library, one at a time, and never with
/// the session locked. So the callback may use the context, and is not called once that is gone.
class Log {
 public:
  Log(const ContextOptions& options, bool queue_profiles);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() { write_times(); }

  bool is_on() const { return is_on_; }

  // A log must not change what a call does, so these drop a line that they cannot deliver.

  /// `failure` is the message of the exception that ended the call, if one did.
  void write_call(const CallRecord& record, std::string_view failure = {}) noexcept;
  /// For the calls that have finished by now. It never waits.
  void write_times() noexcept;
  /// A line that belongs to no call, if the log is on.
  void note(std::string_view line) noexcept {
    if (is_on_) write(line);
  }
  /// Writes even if the log is off.
  void write(std::string_view line) noexcept;

 private:
  struct Running {
    std::string name;
    Event first, last;
  };

  std::string spell(const CallRecord::Launches& launches);

  const ContextOptions& options_;
  const bool is_on_;
  const bool has_times_;
  std::recursive_mutex mutex_;
  std::size_t calls_ = 0;
  std::deque<Running> running_;
  std::unordered_set<plan::KernelSpec, plan::KernelSpec::Hash> mentioned_;
};

}  // namespace cltile::runtime
