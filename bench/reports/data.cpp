#include "bench/reports/data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

using Json = nlohmann::ordered_json;

Json number_json(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json timing_json(const Result& result, const Timing& timing) {
  return {{"name", timing.peer},
          {"seconds", number_json(timing.seconds)},
          {"spread", number_json(timing.spread)},
          {"gflops", number_json(result.gflops(timing.peer))},
          {"cltile_speedup", number_json(result.speedup({timing.peer}))},
          {"calls", timing.calls},
          {"failure", timing.seconds ? Json() : Json(timing.failure)}};
}

Json result_json(const Result& result) {
  const Case& job = result.job;
  Json contenders = Json::array();
  for (const Timing& timing : result.timings) contenders.push_back(timing_json(result, timing));
  return {{"name", job.name()},
          {"operation", job.operation->name},
          {"type", name_of(job.type)},
          {"kind", job.kind},
          {"sizes", job.sizes},
          {"batch", job.batch},
          {"stride", job.stride},
          {"layouts", job.layouts},
          {"flops", job.flops()},
          {"bytes", result.bytes_moved},
          {"scratch_bytes", result.scratch_bytes},
          {"share_of_limit", number_json(result.share_of_limit())},
          {"slowed", result.was_slowed},
          {"contenders", contenders}};
}

Json score_json(const Score& score) {
  const auto figure = [&](const auto& value) { return score.cases > 0 ? Json(value) : Json(); };
  return {{"job", score.job},
          {"target", score.target},
          {"cases", score.cases},
          {"mean", figure(score.mean)},
          {"worst", figure(score.worst)},
          {"worst_case", figure(score.worst_case)},
          {"met", figure(score.met)}};
}

// A spreadsheet evaluates even a quoted field that starts like a formula, and converts one that
// starts like a number or a date. A leading apostrophe stops both.
std::string text_field(std::string_view text) {
  const bool is_plain = text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) != 0;
  std::string field = is_plain ? "\"" : "\"'";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

// cltile's own words need no quotes, but a run that was read from a file can hold any text.
std::string word_field(const std::string& word) {
  const bool is_word = std::ranges::all_of(
      word, [](unsigned char letter) { return std::isalpha(letter) != 0 || letter == ' '; });
  return is_word ? word : text_field(word);
}

std::string number_field(std::optional<double> value) {
  return value ? fmt::format("{:.6g}", *value) : "";
}

}  // namespace

std::string as_json(const Run& run) {
  Json json{{"device", run.device},
            {"facts", Json::object()},
            {"limits",
             {{"float_gflops", number_json(run.limits.float_gflops)},
              {"double_gflops", number_json(run.limits.double_gflops)},
              {"half_gflops", number_json(run.limits.half_gflops)},
              {"gigabytes_per_second", number_json(run.limits.gigabytes_per_second)}}},
            {"warnings", run.warnings},
            {"skipped", run.skipped},
            {"results", Json::array()},
            {"targets", Json::array()}};
  for (const auto& [label, text] : run.facts) json["facts"][label] = text;
  for (const Result& result : run.results) json["results"].push_back(result_json(result));
  for (const Score& score : run.scores) json["targets"].push_back(score_json(score));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string as_csv(const Run& run) {
  std::string csv =
      "device,operation,type,kind,shape,batch,stride,layouts,contender,seconds,gflops,"
      "cltile_speedup,failure,spread\n";
  for (const Result& result : run.results) {
    const Case& job = result.job;
    for (const Timing& timing : result.timings) {
      csv += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", text_field(run.device),
                         job.operation->name, name_of(job.type), word_field(job.kind),
                         fmt::join(job.sizes, "x"), job.batch, job.stride, word_field(job.layouts),
                         word_field(timing.peer), number_field(timing.seconds),
                         number_field(result.gflops(timing.peer)),
                         number_field(result.speedup({timing.peer})), text_field(timing.failure),
                         number_field(timing.spread));
    }
  }
  return csv;
}

}  // namespace cltile::benchmark
