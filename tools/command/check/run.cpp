#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>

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
                    cell.outcome(), seconds));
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

}  // namespace

void run_cells(std::span<CheckCell> cells, const std::string& device, double time_limit,
               std::size_t jobs) {
  CheckSchedule schedule(cells, time_limit);
  const auto work = [&] {
    while (CheckCell* cell = schedule.take()) {
      const double start = schedule.now();
      (jobs == 1 ? run_cell : run_cell_apart)(*cell, device);
      schedule.report(*cell, schedule.now() - start);
    }
  };
  std::vector<std::future<void>> workers(std::min(jobs, cells.size()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
}

}  // namespace cltile::command
