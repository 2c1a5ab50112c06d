#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cltile/compare.hpp>
#include <cltile/error.hpp>
#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "tools/command/check/cells.hpp"
#include "tools/command/status.hpp"

namespace cltile::command {
namespace {

// Hands out cells for as long as there is time for another as slow as the slowest so far.
class CheckSchedule {
 public:
  CheckSchedule(std::span<CheckCell> cells, double time_limit)
      : cells_(cells), time_limit_(time_limit) {}

  double now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  CheckCell* take() {
    const std::scoped_lock lock(mutex_);
    const bool is_late = time_limit_ > 0 && now() + slowest_ > time_limit_;
    return taken_ == cells_.size() || is_late ? nullptr : &cells_[taken_++];
  }

  void report(const CheckCell& cell, double seconds) {
    const std::scoped_lock lock(mutex_);
    slowest_ = std::max(slowest_, seconds);
    say(fmt::format("[{}/{}] {}: {} ({:.1f} s)", ++finished_, cells_.size(), cell.name(),
                    cell.verdict(), seconds));
  }

 private:
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::span<CheckCell> cells_;
  double time_limit_;
  std::mutex mutex_;
  std::size_t taken_ = 0;
  std::size_t finished_ = 0;
  double slowest_ = 0;
};

// Each worker has OpenCL contexts of its own, because a driver builds one program at a time in
// each.
void work_through(CheckSchedule& schedule, const std::string& device) {
  std::map<Kernels, Context> contexts;
  while (CheckCell* cell = schedule.take()) {
    const double start = schedule.now();
    const ContextOptions options{.device = device, .kernels = cell->family};
    run_cell(*cell, contexts.try_emplace(cell->family, options).first->second);
    schedule.report(*cell, schedule.now() - start);
  }
}

}  // namespace

void run_cell(CheckCell& cell, const Context& context) {
  using State = CheckCell::State;
  try {
    const Attempt attempt = cell.exercise->attempt(context, cell.type);
    const Comparison comparison =
        compare(context, attempt.result, to_device(context, Type::complex128, attempt.answer));
    cell.result = to_host(attempt.result);
    cell.error = comparison.relative_error;
    cell.state = comparison.equal() ? State::passed : State::failed;
    if (!comparison.equal()) cell.reason = comparison.summary;
  } catch (const Error& error) {
    cell.state = error.status() == CLTILE_UNSUPPORTED ? State::unsupported : State::failed;
    cell.reason = error.what();
  }
}

void run_cells(std::span<CheckCell> cells, const std::string& device, double time_limit) {
  constexpr unsigned most_workers = 8;  // each holds a compiler, and contexts on the device
  CheckSchedule schedule(cells, time_limit);
  std::vector<std::future<void>> workers(
      std::clamp(std::thread::hardware_concurrency(), 1U, most_workers));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] { work_through(schedule, device); });
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace cltile::command
