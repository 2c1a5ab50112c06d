// Reading a run back from its JSON. Fields that release 0.1.0 lacks are optional.
#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "bench/harness/operation.hpp"
#include "bench/reports/data.hpp"
#include "bench/reports/printable.hpp"

namespace cltile::benchmark {
namespace {

using Stored = nlohmann::json;

constexpr std::size_t most_peers = 64;      // each is a column of every row
constexpr std::size_t longest_cause = 200;  // it may quote the file

const Stored& stored_field(const Stored& object, const char* key) {
  if (object.contains(key)) return object.at(key);
  throw InvalidArgument(fmt::format("\"{}\" is missing", key));
}

[[noreturn]] void refuse_type(const Stored& value, const char* key) {
  throw InvalidArgument(fmt::format("\"{}\" has an unexpected {}", key, value.type_name()));
}

template <class Value>
Value stored(const Stored& object, const char* key) try {
  return stored_field(object, key).get<Value>();
} catch (const Stored::type_error&) {
  refuse_type(object.at(key), key);
}

template <class Value>
Value stored_or(const Stored& object, const char* key, const Value& absent) {
  return object.contains(key) && !object.at(key).is_null() ? stored<Value>(object, key) : absent;
}

// Bounded, so that every rate and ratio made from these has a place on a logarithmic axis.
std::optional<double> stored_number(const Stored& object, const char* key, double least = 1e-15) {
  if (!object.contains(key) || object.at(key).is_null()) return {};
  const auto value = stored<double>(object, key);
  if (value >= least && value <= 1e21) return value;
  throw InvalidArgument(fmt::format("\"{}\" cannot be {}", key, value));
}

std::size_t count_in(const Stored& value, const char* key, std::size_t least) {
  if (value.is_number_unsigned() && value >= least) return value.get<std::size_t>();
  throw InvalidArgument(fmt::format("\"{}\" needs a whole number from {} up", key, least));
}

std::size_t stored_count(const Stored& object, const char* key, std::size_t least = 0) {
  return count_in(stored_field(object, key), key, least);
}

const Stored::array_t& stored_list(const Stored& object, const char* key) {
  const Stored& list = stored_field(object, key);
  if (!list.is_array()) refuse_type(list, key);
  return list.get_ref<const Stored::array_t&>();
}

Case stored_case(const Stored& json) {
  const auto operation_name = stored<std::string>(json, "operation");
  const auto type_name = stored<std::string>(json, "type");
  const auto operation = std::ranges::find(all_operations, operation_name, &Operation::name);
  const auto type =
      std::ranges::find(all_types, type_name, [](Type known) { return name_of(known); });
  if (operation == all_operations.end() || type == all_types.end()) {
    throw InvalidArgument(fmt::format("this release does not know {} in {}; use a newer one",
                                      operation_name, type_name));
  }
  Case job{.operation = *operation,
           .kind = stored<std::string>(json, "kind"),
           .type = *type,
           .layouts = stored<std::string>(json, "layouts"),
           .batch = stored_count(json, "batch", 1),
           .stride = stored_count(json, "stride")};
  for (const Stored& size : stored_list(json, "sizes"))
    job.sizes.push_back(count_in(size, "sizes", 1));
  if (job.sizes.size() != job.operation->dimensions) {
    throw InvalidArgument(
        fmt::format("{} needs {} sizes", operation_name, job.operation->dimensions));
  }
  return job;
}

Result stored_result(const Stored& json, std::set<std::string>& peers) {
  Result result{.job = stored_case(json),
                .bytes_moved = stored_number(json, "bytes", 0).value_or(0),
                .scratch_bytes = stored_count(json, "scratch_bytes"),
                .was_slowed = stored_or(json, "slowed", false)};
  for (const Stored& contender : stored_list(json, "contenders")) {
    if (peers.insert(stored<std::string>(contender, "name")).second && peers.size() > most_peers) {
      throw InvalidArgument(fmt::format("it has more than {} contenders", most_peers));
    }
    if (result.timings.size() == most_peers) throw InvalidArgument("a contender is repeated");
    result.timings.push_back({.peer = stored<std::string>(contender, "name"),
                              .seconds = stored_number(contender, "seconds"),
                              .calls = stored_count(contender, "calls"),
                              .failure = stored_or(contender, "failure", std::string()),
                              .spread = stored_number(contender, "spread", 0)});
    if (result.timings.back().seconds && result.bytes_moved < 1) {
      throw InvalidArgument(result.job.name() + " has a time but no bytes");
    }
  }
  return result;
}

Score stored_score(const Stored& json) {
  Score score{stored<std::string>(json, "job"), stored<std::string>(json, "target"),
              stored_count(json, "cases")};
  if (score.cases == 0) return score;
  score.mean = stored<double>(json, "mean");
  score.worst = stored<double>(json, "worst");
  score.worst_case = stored<std::string>(json, "worst_case");
  score.met = stored<bool>(json, "met");
  return score;
}

Run stored_run(const Stored& json) {
  const Stored& limits = stored_field(json, "limits");
  Run run{.device = stored<std::string>(json, "device"),
          .limits = {.float_gflops = stored_number(limits, "float_gflops"),
                     .double_gflops = stored_number(limits, "double_gflops"),
                     .gigabytes_per_second = stored_number(limits, "gigabytes_per_second"),
                     .half_gflops = stored_number(limits, "half_gflops")},
          .skipped = stored_count(json, "skipped"),
          .warnings = stored_or(json, "warnings", std::vector<std::string>())};
  if (!stored_or(json, "complete", true)) {
    run.warnings.emplace_back("This report was cut short before its benchmark ended.");
  }
  const auto facts = stored<std::map<std::string, std::string>>(json, "facts");
  run.facts.assign(facts.begin(), facts.end());
  std::set<std::string> peers;
  for (const Stored& result : stored_list(json, "results")) {
    run.results.push_back(stored_result(result, peers));
  }
  for (const Stored& score : stored_list(json, "targets"))
    run.scores.push_back(stored_score(score));
  return run;
}

}  // namespace

Run run_from_json(std::string_view text, const std::string& file) {
  std::string cause;
  try {
    return stored_run(Stored::parse(text));
  } catch (const Stored::exception& error) {
    cause = error.what();
    cause.erase(0, cause.find("] ") + 2);  // the library's code for the error
  } catch (const InvalidArgument& error) {
    cause = error.what();
  }
  throw InvalidArgument(fmt::format("{}: not a run from cltile bench --json: {}", file,
                                    printable(cause.substr(0, longest_cause))));
}

}  // namespace cltile::benchmark
