#include "bench/harness/load.hpp"

#include <uv.h>

#include <algorithm>
#include <span>

namespace cltile::benchmark {
namespace {

/// Seconds since some earlier moment, summed over the processors.
struct ProcessorTimes {
  double available = 0, others = 0;
};

ProcessorTimes processor_times() {
  uv_rusage_t own{};
  uv_cpu_info_t* processors = nullptr;
  int count = 0;
  if (uv_getrusage(&own) != 0 || uv_cpu_info(&processors, &count) != 0) return {};
  ProcessorTimes times;
  for (const uv_cpu_info_t& processor : std::span(processors, count)) {
    const auto& spent = processor.cpu_times;  // in milliseconds
    const double busy = static_cast<double>(spent.user + spent.nice + spent.sys) / 1e3;
    times.others += busy;
    times.available += busy + static_cast<double>(spent.idle) / 1e3;
  }
  uv_free_cpu_info(processors, count);
  for (const uv_timeval_t& spent : {own.ru_utime, own.ru_stime}) {
    times.others -= static_cast<double>(spent.tv_sec) + static_cast<double>(spent.tv_usec) / 1e6;
  }
  return times;
}

}  // namespace

void LoadMeter::watch(const std::function<void()>& work) {
  const ProcessorTimes before = processor_times();
  work();
  const ProcessorTimes after = processor_times();
  available_seconds_ += after.available - before.available;
  others_seconds_ += after.others - before.others;
}

double LoadMeter::share_of_others() const {
  return available_seconds_ > 0 ? std::clamp(others_seconds_ / available_seconds_, 0.0, 1.0) : 0;
}

}  // namespace cltile::benchmark
