// How much of the processors' time other programs take.
#pragma once

#include <functional>

namespace cltile::benchmark {

class LoadMeter {
 public:
  /// Runs `work`, and counts the time that it takes.
  void watch(const std::function<void()>& work);
  /// From 0 to 1, over all the work so far. It is 0 where the system does not say.
  double share_of_others() const;

 private:
  double available_seconds_ = 0, others_seconds_ = 0;
};

}  // namespace cltile::benchmark
