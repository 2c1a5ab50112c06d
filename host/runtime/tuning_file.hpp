// The JSON file that `cltile tune` writes and contexts read. docs/tuning.md describes it.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/plan/tuning.hpp"

namespace cltile::runtime {

/// As a tuning file's name, turns tuning off.
inline constexpr std::string_view no_tuning_file = "none";

struct TuningTrial {
  plan::Blocking blocking{};
  double speedup = 0;     ///< over the default; zero after a failure
  std::string failure{};  ///< why the blocking cannot be used

  friend bool operator==(const TuningTrial&, const TuningTrial&) = default;
};

struct TuningEntry {
  std::string device{};  ///< empty for any
  std::string driver{};  ///< likewise
  Kernels family = Kernels::cpu;
  Type type = Type::float32;
  plan::Blocking blocking{};
  std::vector<TuningTrial> trials{};

  bool is_for(const DeviceFacts& facts) const {
    return (device.empty() || device == facts.name) && (driver.empty() || driver == facts.driver);
  }
  friend bool operator==(const TuningEntry&, const TuningEntry&) = default;
};

/// Throws InvalidArgument with the cause.
std::vector<TuningEntry> parse_tuning(std::string_view text);
std::string format_tuning(std::span<const TuningEntry> entries);
/// As in "width 8, vectors 2".
std::string describe(const plan::Blocking& blocking);

/// Skips the entries for other devices, drivers and families, and those that are no candidate.
plan::Tuning tuning_for(std::span<const TuningEntry> entries, const plan::Target& target);

/// In the user's configuration folder. Empty where there is none.
std::filesystem::path default_tuning_file();

/// Throws InvalidArgument, naming the file.
std::vector<TuningEntry> read_tuning_file(const std::filesystem::path& path);

/// From the file that the options name, or else the default file. `note` is told what is skipped.
/// Throws InvalidArgument only for a named file that cannot be read.
plan::Tuning load_tuning(const DeviceFacts& facts, const ContextOptions& options,
                         const std::function<void(std::string_view)>& note);

}  // namespace cltile::runtime
