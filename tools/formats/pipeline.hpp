// Work on the pieces of a file on several cores, with the results in order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <thread>
#include <utility>

namespace cltile::formats {

template <class Result>
class Pipeline {
 public:
  /// `consume` runs on the calling thread, and so do the exceptions of the jobs.
  explicit Pipeline(std::function<void(const Result&)> consume) : consume_(std::move(consume)) {}

  template <class Job>
  void add(Job job) {
    // A small file is one piece, and needs no thread.
    const auto policy = pending_.empty() ? std::launch::deferred : std::launch::async;
    pending_.push_back(std::async(policy, std::move(job)));
    if (pending_.size() > depth_) consume_oldest();
  }

  void finish() {
    while (!pending_.empty()) consume_oldest();
  }

 private:
  void consume_oldest() {
    consume_(pending_.front().get());
    pending_.pop_front();
  }

  std::function<void(const Result&)> consume_;
  std::deque<std::future<Result>> pending_;
  std::size_t depth_ = std::clamp(2 * std::thread::hardware_concurrency(), 1U, 8U);
};

}  // namespace cltile::formats
