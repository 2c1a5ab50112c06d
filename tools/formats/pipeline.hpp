// Work on the pieces of a file on several cores, with the results in order.
#pragma once

#include <algorithm>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace cltile::formats {

/// Calls `consume(work(*piece))` for each optional piece that `produce` gives, until it gives none.
/// Only calls of `work` overlap. The exception of the earliest piece that fails is rethrown.
template <class Produce, class Work, class Consume>
void run_pipeline(Produce produce, Work work, Consume consume) {
  std::mutex producing;
  std::future<void> latest;  // ready once the latest piece, and so every piece, is consumed

  // Returns false at the end of the pieces, or after a failure.
  const auto step = [&] {
    std::promise<void> consumed;
    std::unique_lock lock(producing);
    std::future<void> previous = std::exchange(latest, consumed.get_future());
    const auto await_turn = [&] {
      if (lock) lock.unlock();
      if (previous.valid()) previous.get();
    };
    try {
      const auto piece = produce();
      lock.unlock();
      if (piece) {
        const auto result = work(*piece);
        await_turn();
        consume(result);
      }
      await_turn();
      consumed.set_value();
      return piece.has_value();
    } catch (...) {
      try {
        await_turn();
        throw;
      } catch (...) {
        consumed.set_exception(std::current_exception());
      }
      return false;
    }
  };
  const auto run = [&] {
    while (step()) {
    }
  };

  // A file of one piece needs no threads.
  if (const bool has_piece = step(); has_piece && step()) {
    // One a core: each waits its turn to consume, so two that shared a core would slow the rest.
    const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    std::vector<std::future<void>> helpers(threads - 1);
    for (std::future<void>& helper : helpers) helper = std::async(std::launch::async, run);
    run();
  }
  latest.get();
}

}  // namespace cltile::formats
