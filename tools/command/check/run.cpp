#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <mutex>

#include "host/runtime/parallel.hpp"
#include "tools/command/check/cells.hpp"
#include "tools/command/status.hpp"

namespace cltile::command {

void run_cells(std::span<CheckCell> cells, const std::string& device, double time_limit,
               std::size_t jobs) {
  const auto now = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::mutex reporting;
  std::size_t finished = 0;
  std::atomic<double> slowest = 0;
  runtime::in_parallel(cells.size(), jobs, [&](std::size_t index) {
    // There must be time for another cell as slow as the slowest so far.
    const double start = now();
    if (time_limit > 0 && start + slowest > time_limit) return;
    CheckCell& cell = cells[index];
    (jobs == 1 ? run_cell : run_cell_apart)(cell, device);

    const double seconds = now() - start;
    const std::scoped_lock lock(reporting);
    if (seconds > slowest) slowest = seconds;
    say(fmt::format("[{}/{}] {}: {} ({:.1f} s)", ++finished, cells.size(), cell.name(),
                    cell.outcome(), seconds));
  });
}

}  // namespace cltile::command
