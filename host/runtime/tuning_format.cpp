// A tuning file's text.
#include <fmt/format.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <nlohmann/json.hpp>

#include "host/plan/family.hpp"
#include "host/runtime/paths.hpp"
#include "host/runtime/text.hpp"
#include "host/runtime/tuning_file.hpp"

namespace cltile::runtime {
namespace {

using TuningJson = nlohmann::ordered_json;
using plan::Blocking;

constexpr std::string_view tuning_format = "cltile-tuning";
// Changes only if a parameter changes its meaning. An entry with a withdrawn candidate is skipped.
constexpr int tuning_version = 1;

struct NamedParameter {
  std::string_view name;
  plan::Count Blocking::*member;
};

constexpr NamedParameter named_parameters[] = {
    {"subgroup", &Blocking::subgroup},   {"width", &Blocking::width},
    {"vectors", &Blocking::vectors},     {"columns", &Blocking::columns},
    {"depth", &Blocking::depth},         {"slivers", &Blocking::slivers},
    {"down", &Blocking::down},           {"across", &Blocking::across},
    {"registers", &Blocking::registers}, {"engine", &Blocking::engine}};

// In quotes, with control characters escaped, since it may reach a terminal.
std::string shown_text(const std::string& text) {
  return TuningJson(text.substr(0, 40)).dump(-1, ' ', true, TuningJson::error_handler_t::replace);
}

const TuningJson& member_of(const TuningJson& object, const char* key, TuningJson::value_t kind) {
  const auto member = object.find(key);
  if (member == object.end() || member->type() != kind) {
    throw InvalidArgument(
        fmt::format("\"{}\" is missing, or is no {}", key, TuningJson(kind).type_name()));
  }
  return *member;
}

std::string text_of(const TuningJson& object, const char* key) {
  return object.contains(key) ? member_of(object, key, TuningJson::value_t::string) : "";
}

template <class Choices>
auto choice_of(const TuningJson& object, const char* key, const Choices& choices) {
  const std::string name = member_of(object, key, TuningJson::value_t::string);
  for (const auto choice : choices) {
    if (name_of(choice) == name) return choice;
  }
  throw InvalidArgument(fmt::format("\"{}\" cannot be {}", key, shown_text(name)));
}

Blocking blocking_of(const TuningJson& object) {
  constexpr std::uint64_t largest = 1 << 16;
  Blocking blocking;
  for (const auto& item : member_of(object, "parameters", TuningJson::value_t::object).items()) {
    const auto* named = std::ranges::find(named_parameters, item.key(), &NamedParameter::name);
    if (named == std::end(named_parameters)) {
      throw InvalidArgument(fmt::format("there is no parameter {}", shown_text(item.key())));
    }
    if (!item.value().is_number_unsigned() || item.value().get<std::uint64_t>() > largest) {
      throw InvalidArgument(
          fmt::format("\"{}\" must be a whole number up to {}", named->name, largest));
    }
    blocking.*named->member = item.value().get<plan::Count>();
  }
  return blocking;
}

TuningTrial trial_of(const TuningJson& object) {
  TuningTrial trial{.blocking = blocking_of(object), .failure = text_of(object, "failure")};
  if (!trial.failure.empty()) return trial;
  const auto speedup = object.find("speedup");
  if (speedup == object.end() || !speedup->is_number()) {
    throw InvalidArgument("a trial has neither a \"speedup\" nor a \"failure\"");
  }
  trial.speedup = *speedup;
  return trial;
}

TuningEntry entry_of(const TuningJson& object) {
  std::vector<Kernels> families = plan::forcible_kernels();
  std::erase(families, Kernels::clblast);
  TuningEntry entry{text_of(object, "device"), text_of(object, "driver"),
                    choice_of(object, "kernels", families), choice_of(object, "type", all_types),
                    blocking_of(object)};
  if (!object.contains("trials")) return entry;
  for (const TuningJson& trial : member_of(object, "trials", TuningJson::value_t::array)) {
    entry.trials.push_back(trial_of(trial));
  }
  return entry;
}

// Bounds the nesting and the members of an object, whose cost would otherwise outgrow the text.
TuningJson parse_bounded(std::string_view text) {
  constexpr int most_depth = 8;
  constexpr int most_members = 32;
  std::array<int, most_depth + 2> members{};
  const auto check = [&](int depth, TuningJson::parse_event_t event, const TuningJson&) {
    if (depth > most_depth) throw InvalidArgument("it is nested too deeply");
    if (event == TuningJson::parse_event_t::object_start) members.at(depth + 1) = 0;
    if (event == TuningJson::parse_event_t::key && ++members.at(depth) > most_members) {
      throw InvalidArgument("an object in it has too many members");
    }
    return true;
  };
  try {
    return TuningJson::parse(text, check);
  } catch (const TuningJson::parse_error& error) {
    throw InvalidArgument(fmt::format("it is not JSON, from byte {} on", error.byte));
  } catch (const TuningJson::out_of_range&) {
    throw InvalidArgument("a number in it is too large");
  }
}

TuningJson json_of(const Blocking& blocking) {
  TuningJson object = TuningJson::object();
  for (const auto& [name, member] : named_parameters) {
    if (blocking.*member != 0) object[std::string(name)] = blocking.*member;
  }
  return object;
}

TuningJson json_of(const TuningEntry& entry) {
  TuningJson trials = TuningJson::array();
  for (const auto& [blocking, speedup, failure] : entry.trials) {
    trials.push_back(
        {{"parameters", json_of(blocking)},
         failure.empty() ? TuningJson{"speedup", speedup} : TuningJson{"failure", failure}});
  }
  return {{"device", entry.device},
          {"driver", entry.driver},
          {"kernels", name_of(entry.family)},
          {"type", name_of(entry.type)},
          {"parameters", json_of(entry.blocking)},
          {"trials", trials}};
}

}  // namespace

std::vector<TuningEntry> parse_tuning(std::string_view text) {
  const TuningJson file = parse_bounded(text);
  if (!file.contains("format") || file["format"] != tuning_format) {
    throw InvalidArgument(fmt::format("its \"format\" is not \"{}\"", tuning_format));
  }
  const std::uint64_t version = member_of(file, "version", TuningJson::value_t::number_unsigned);
  if (version != tuning_version) {
    throw InvalidArgument(
        fmt::format("it has version {}, but this cltile reads {}", version, tuning_version));
  }
  std::vector<TuningEntry> entries;
  for (const TuningJson& entry : member_of(file, "entries", TuningJson::value_t::array)) {
    entries.push_back(entry_of(entry));
  }
  return entries;
}

std::string format_tuning(std::span<const TuningEntry> entries) {
  TuningJson file{{"format", tuning_format}, {"version", tuning_version}};
  file["entries"] = TuningJson::array();
  for (const TuningEntry& entry : entries) file["entries"].push_back(json_of(entry));
  return file.dump(1, ' ', false, TuningJson::error_handler_t::replace) + '\n';
}

std::string describe(const Blocking& blocking) {
  std::vector<std::string> parts;
  for (const auto& [name, member] : named_parameters) {
    if (blocking.*member != 0) parts.push_back(fmt::format("{} {}", name, blocking.*member));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::filesystem::path default_tuning_file() {
  const std::string name = fmt::format("tuning-{}.json", tuning_version);
  for (const auto& [variable, folder] :
       {std::pair{"XDG_CONFIG_HOME", "cltile"}, std::pair{"APPDATA", "cltile"},
        std::pair{"HOME", ".config/cltile"}}) {
    const std::filesystem::path base = path_of(environment(variable));
    if (base.is_absolute()) return base / path_of(folder) / path_of(name);
  }
  return {};
}

}  // namespace cltile::runtime
