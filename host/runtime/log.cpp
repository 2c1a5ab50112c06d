#include "host/runtime/log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "host/runtime/event.hpp"

namespace cltile::runtime {
namespace {

std::optional<cl_ulong> nanoseconds(const Event& event, cl_profiling_info moment) {
  cl_ulong time = 0;
  const cl_int code = clGetEventProfilingInfo(event.get(), moment, sizeof time, &time, nullptr);
  return code == CL_SUCCESS ? std::optional(time) : std::nullopt;
}

// The line already gives these, as the operands' type and the work sizes.
bool is_implied(const plan::Define& define) {
  return define.name == "GROUP" || define.name == "PRECISION" || define.name == "COMPLEX" ||
         (define.name == "EMULATED" && define.value == 0);
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

template <class Body>
void dropping_failures(const Body& body) noexcept {
  try {
    body();
  } catch (...) {
    return;
  }
}

}  // namespace

void CallRecord::note(std::string text) {
  if (std::ranges::find(notes, text) == notes.end()) notes.push_back(std::move(text));
}

void CallRecord::add_launch(const plan::Launch& launch, std::string_view origin) {
  auto known = std::ranges::find(launches, launch.kernel, &Launches::kernel);
  if (known == launches.end()) known = launches.insert(known, {launch.kernel, origin});
  ++known->count;
  known->most_groups = std::max(known->most_groups, launch.groups);
}

void CallRecord::add_command(const Event& event) {
  if (first.get() == nullptr) first = event;
  last = event;
}

Log::Log(const ContextOptions& options, bool queue_profiles)
    : options_(options), is_on_(options.log || options.log_callback), has_times_(queue_profiles) {}

std::string Log::spell(const CallRecord::Launches& launches) {
  std::string tile;
  for (const plan::Define& define : launches.kernel.defines()) {
    if (is_implied(define)) continue;
    tile += fmt::format("{}{}={}", tile.empty() ? "" : " ", define.name, define.value);
  }
  const bool is_new = mentioned_.insert(launches.kernel).second;
  return fmt::format("{} [{}] {}{} group{} of {}, {}", launches.kernel.name(), tile,
                     launches.count == 1 ? "" : fmt::format("{} times up to ", launches.count),
                     launches.most_groups, launches.most_groups == 1 ? "" : "s",
                     launches.kernel.group_size(), is_new ? launches.origin : "cached in memory");
}

void Log::write_call(const CallRecord& record, std::string_view failure) noexcept {
  if (record.description.empty() && record.launches.empty()) return;
  write_times();
  dropping_failures([&] {
    const std::scoped_lock lock(mutex_);
    const std::string_view what =
        record.description.empty() ? record.launches.front().kernel.name() : record.description;
    std::string line = fmt::format("#{} {}", ++calls_, what);
    if (has_times_ && record.first.get() != nullptr) {
      running_.push_back({fmt::format("#{}", calls_), record.first, record.last});
    }
    for (const std::string& note : record.notes) line += fmt::format(" | {}", first_line(note));
    for (const auto& launches : record.launches) line += " | " + spell(launches);
    if (!failure.empty()) {
      line += fmt::format(" | failed: {}", first_line(failure));
    } else if (record.first.get() == nullptr) {
      line += " | nothing to do";
    }
    write(line);
  });
}

void Log::write_times() noexcept {
  if (!is_on_) return;
  dropping_failures([&] {
    const std::scoped_lock lock(mutex_);
    while (!running_.empty() && !is_unfinished(running_.front().last)) {
      const Running call = std::move(running_.front());
      running_.pop_front();
      const auto start = nanoseconds(call.first, CL_PROFILING_COMMAND_START);
      const auto end = nanoseconds(call.last, CL_PROFILING_COMMAND_END);
      if (const cl_int status = status_of(call.last); status != CL_COMPLETE) {
        write(fmt::format("{} failed on the device with code {}", call.name, status));
      } else if (start && end && *start <= *end) {
        write(fmt::format("{} took {:.3f} ms on the device", call.name,
                          static_cast<double>(*end - *start) / 1e6));
      }
    }
  });
}

void Log::write(std::string_view line) noexcept {
  dropping_failures([&] {
    const std::scoped_lock lock(mutex_);
    if (options_.log_callback) {
      options_.log_callback(line);
    } else {
      fmt::print(stderr, "cltile: {}\n", line);
      std::fflush(stderr);  // Windows buffers it when it is redirected, and a crash would lose it
    }
  });
}

}  // namespace cltile::runtime
