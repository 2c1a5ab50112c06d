#include "host/runtime/tuning_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <fstream>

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

template <class Use>
auto using_tuning_file(const std::filesystem::path& path, const Use& use) {
  try {
    return use(parse_tuning(tuning_text(path)));
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(fmt::format(
        "cannot use the tuning file {}: {}. Write a new one with `cltile tune --restart`, or set "
        "CLTILE_TUNING={}",
        path.string(), error.what(), no_tuning_file));
  }
}

}  // namespace

plan::Tuning tuning_for(std::span<const TuningEntry> entries, const plan::Target& target) {
  plan::Tuning tuning{.family = target.family};
  for (const TuningEntry& entry : entries) {
    const bool applies = entry.is_for(*target.facts) && entry.family == target.family;
    if (!applies || target.emulates(entry.type)) continue;
    if (std::ranges::count(plan::candidate_blockings(target, entry.type), entry.blocking) == 0) {
      throw InvalidArgument(fmt::format("its parameters for {} ({}) are not valid on {}",
                                        name_of(entry.type), describe(entry.blocking),
                                        target.facts->name));
    }
    tuning[entry.type] = entry.blocking;
  }
  return tuning;
}

std::vector<TuningEntry> read_tuning_file(const std::filesystem::path& path) {
  return using_tuning_file(path, [](std::vector<TuningEntry> entries) { return entries; });
}

plan::Tuning load_tuning(const DeviceFacts& facts, const ContextOptions& options) {
  const plan::Target target = plan::make_target(facts, options);
  const bool is_named = !options.tuning_file.empty();
  const auto path = is_named ? std::filesystem::path(options.tuning_file) : default_tuning_file();
  std::error_code ignored;
  if (is_named ? path == no_tuning_file : !std::filesystem::exists(path, ignored)) return {};

  return using_tuning_file(path, [&](const std::vector<TuningEntry>& entries) {
    const auto is_for_device = [&](const TuningEntry& entry) { return entry.is_for(facts); };
    if (is_named && std::ranges::none_of(entries, is_for_device)) {
      throw InvalidArgument(
          fmt::format("it has nothing for {} with driver {}", facts.name, facts.driver));
    }
    return tuning_for(entries, target);
  });
}

}  // namespace cltile::runtime
