// Says what is being compiled, once that has kept the user waiting.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace cltile::command {

class CompileNotice {
 public:
  using Say = std::function<void(const std::string& file)>;

  /// `say` runs on a thread of its own, from `patience` after the first compilation began.
  CompileNotice(std::chrono::seconds patience, Say say)
      : patience_(patience), say_(std::move(say)), speaker_([this] { speak(); }) {}
  CompileNotice(const CompileNotice&) = delete;
  CompileNotice& operator=(const CompileNotice&) = delete;
  ~CompileNotice() {
    change([&] { is_over_ = true; });
    speaker_.join();
  }

  /// As a runtime::BuildWatcher.
  void operator()(std::string_view file) {
    change([&] {
      if (file.empty()) return unsaid_.clear();
      unsaid_.emplace_back(file);
      due_ = due_.value_or(Clock::now() + patience_);
    });
  }

 private:
  using Clock = std::chrono::steady_clock;

  void change(const std::function<void()>& edit) {
    const std::scoped_lock lock(mutex_);
    edit();
    changed_.notify_one();
  }

  void speak() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_over_ || due_; });
    changed_.wait_until(lock, due_.value_or(Clock::now()), [&] { return is_over_; });
    for (; !is_over_; changed_.wait(lock)) {
      for (const std::string& file : std::exchange(unsaid_, {})) say_(file);
    }
  }

  std::chrono::seconds patience_;
  Say say_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::string> unsaid_;
  std::optional<Clock::time_point> due_;
  bool is_over_ = false;
  std::thread speaker_;
};

}  // namespace cltile::command
