#include "host/runtime/tuning_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <fstream>

#include "host/runtime/paths.hpp"

namespace cltile::runtime {
namespace {

constexpr std::uintmax_t largest_tuning_file = plan::mebibyte;

std::string tuning_text(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);  // refuses pipes and devices
  if (error) throw InvalidArgument(error.message());
  if (size > largest_tuning_file) throw InvalidArgument("it is larger than 1 MiB");
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw InvalidArgument("it cannot be read");
  }
  return text;
}

}  // namespace

plan::Tuning tuning_for(std::span<const TuningEntry> entries, const plan::Target& target) {
  plan::Tuning tuning{.family = target.family};
  for (const TuningEntry& entry : entries) {
    const bool applies = entry.is_for(*target.facts) && entry.family == target.family &&
                         !target.emulates(entry.type);
    if (applies &&
        std::ranges::count(candidate_blockings(target, entry.type), entry.blocking) > 0) {
      tuning[entry.type] = entry.blocking;
    }
  }
  return tuning;
}

std::vector<TuningEntry> read_tuning_file(const std::filesystem::path& path) {
  try {
    return parse_tuning(tuning_text(path));
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(fmt::format(
        "cannot use the tuning file {}: {}. Write a new one with `cltile tune --restart`, or set "
        "CLTILE_TUNING={}",
        text_of(path), error.what(), no_tuning_file));
  }
}

plan::Tuning load_tuning(const DeviceFacts& facts, const ContextOptions& options,
                         const std::function<void(std::string_view)>& note) {
  const plan::Target target = plan::make_target(facts, options);
  const bool is_named = !options.tuning_file.empty();
  const auto path = is_named ? path_of(options.tuning_file) : default_tuning_file();
  std::error_code ignored;
  if (is_named ? options.tuning_file == no_tuning_file : !std::filesystem::exists(path, ignored))
    return {};

  std::vector<TuningEntry> entries;
  try {
    entries = read_tuning_file(path);
  } catch (const InvalidArgument& error) {
    if (is_named) throw;
    note(error.what());
  }
  plan::Tuning tuning = tuning_for(entries, target);
  for (const Type type : all_types) {
    // The user's own file holds all of that user's devices, so another's entry is no surprise.
    const auto was_meant_for_it = [&](const TuningEntry& entry) {
      return entry.type == type && entry.family == target.family &&
             (is_named || entry.device.empty() || entry.device == facts.name);
    };
    if (!tuning[type] && !target.emulates(type) && std::ranges::any_of(entries, was_meant_for_it)) {
      note(
          fmt::format("skipped {} in the tuning file {}: it does not apply to {} with driver {}. "
                      "Run `cltile tune` again",
                      name_of(type), text_of(path), facts.name, facts.driver));
    }
  }
  return tuning;
}

}  // namespace cltile::runtime
