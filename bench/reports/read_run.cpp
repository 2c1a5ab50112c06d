// Reading a run back from its JSON. Fields that release 0.1.0 lacks are optional.
#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "bench/harness/operation.hpp"
#include "bench/reports/data.hpp"

namespace cltile::benchmark {
namespace {

using Stored = nlohmann::json;

constexpr std::size_t most_peers = 64;  // each is a column of every row

// Bounded, so that every rate and ratio made from these has a place on a logarithmic axis.
std::optional<double> stored_number(const Stored& object, const char* key, double least = 1e-15) {
  if (!object.contains(key) || object.at(key).is_null()) return {};
  const auto value = object.at(key).get<double>();
  if (value >= least && value <= 1e21) return value;
  throw InvalidArgument(fmt::format("\"{}\" cannot be {}", key, value));
}

std::size_t stored_count(const Stored& value, std::size_t least = 0) {
  if (value.is_number_unsigned() && value >= least) return value.get<std::size_t>();
  throw InvalidArgument(fmt::format("a size or count is not a whole number from {} up", least));
}

const Stored::array_t& stored_list(const Stored& object, const char* key) {
  return object.at(key).get_ref<const Stored::array_t&>();
}

Case stored_case(const Stored& json) {
  const auto operation_name = json.at("operation").get<std::string>();
  const auto type_name = json.at("type").get<std::string>();
  const auto operation = std::ranges::find(all_operations, operation_name, &Operation::name);
  const auto type =
      std::ranges::find(all_types, type_name, [](Type known) { return name_of(known); });
  if (operation == all_operations.end() || type == all_types.end()) {
    throw InvalidArgument(fmt::format("this release does not know {} in {}; use a newer one",
                                      operation_name, type_name));
  }
  Case job{.operation = *operation,
           .kind = json.at("kind").get<std::string>(),
           .type = *type,
           .layouts = json.at("layouts").get<std::string>(),
           .batch = stored_count(json.at("batch"), 1),
           .stride = stored_count(json.at("stride"))};
  for (const Stored& size : stored_list(json, "sizes")) job.sizes.push_back(stored_count(size, 1));
  if (job.sizes.size() != job.operation->dimensions) {
    throw InvalidArgument(
        fmt::format("{} needs {} sizes", operation_name, job.operation->dimensions));
  }
  return job;
}

Result stored_result(const Stored& json, std::set<std::string>& peers) {
  Result result{.job = stored_case(json),
                .bytes_moved = stored_number(json, "bytes", 0).value_or(0),
                .scratch_bytes = stored_count(json.at("scratch_bytes")),
                .was_slowed = json.value("slowed", false)};
  for (const Stored& contender : stored_list(json, "contenders")) {
    if (peers.insert(contender.at("name").get<std::string>()).second && peers.size() > most_peers) {
      throw InvalidArgument(fmt::format("it has more than {} contenders", most_peers));
    }
    if (result.timings.size() == most_peers) throw InvalidArgument("a contender is repeated");
    const Stored& failure = contender.at("failure");
    result.timings.push_back({.peer = contender.at("name").get<std::string>(),
                              .seconds = stored_number(contender, "seconds"),
                              .calls = stored_count(contender.at("calls")),
                              .failure = failure.is_null() ? "" : failure.get<std::string>(),
                              .spread = stored_number(contender, "spread", 0)});
    if (result.timings.back().seconds && result.bytes_moved < 1) {
      throw InvalidArgument(result.job.name() + " has a time but no bytes");
    }
  }
  return result;
}

Score stored_score(const Stored& json) {
  Score score{json.at("job").get<std::string>(), json.at("target").get<std::string>(),
              stored_count(json.at("cases"))};
  if (score.cases == 0) return score;
  json.at("mean").get_to(score.mean);
  json.at("worst").get_to(score.worst);
  json.at("worst_case").get_to(score.worst_case);
  json.at("met").get_to(score.met);
  return score;
}

Run stored_run(const Stored& json) {
  const Stored& limits = json.at("limits");
  Run run{.device = json.at("device").get<std::string>(),
          .limits = {.float_gflops = stored_number(limits, "float_gflops"),
                     .double_gflops = stored_number(limits, "double_gflops"),
                     .gigabytes_per_second = stored_number(limits, "gigabytes_per_second"),
                     .half_gflops = stored_number(limits, "half_gflops")},
          .skipped = stored_count(json.at("skipped")),
          .warnings = json.value("warnings", std::vector<std::string>())};
  for (const auto& fact : json.at("facts").items()) {
    run.facts.emplace_back(fact.key(), fact.value().get<std::string>());
  }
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
  throw InvalidArgument(fmt::format("{}: not a run from cltile bench --json: {}", file, cause));
}

}  // namespace cltile::benchmark
