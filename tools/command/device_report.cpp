// cltile report
#include <fmt/core.h>

#include <filesystem>
#include <memory>

#include "bench/harness/facts.hpp"
#include "bench/reports/anonymous.hpp"
#include "bench/reports/data.hpp"
#include "host/runtime/paths.hpp"
#include "tools/command/bench.hpp"
#include "tools/command/check.hpp"
#include "tools/command/devices.hpp"
#include "tools/command/subcommand.hpp"
#include "tools/formats/output_file.hpp"

namespace cltile::command {
namespace {

// Most of a check's time goes on compiling, and a report is worth the wait.
constexpr std::size_t check_time_factor = 5;

struct ReportArguments {
  benchmark::Settings settings = bench_defaults();
  std::string output{};
};

nlohmann::ordered_json cells_json(std::span<const CheckCell> cells) {
  auto list = nlohmann::ordered_json::array();
  for (const CheckCell& cell : cells) {
    list.push_back({{"name", cell.name()}, {"outcome", cell.outcome()}, {"reason", cell.reason}});
  }
  return list;
}

void hide_names(nlohmann::ordered_json& json, const benchmark::Identity& identity) {
  if (json.is_string()) json = benchmark::anonymous(json.get<std::string>(), identity);
  if (!json.is_structured()) return;
  for (auto& part : json) hide_names(part, identity);
}

// The benchmark's fields stand at the top level, so that `bench --compare` reads a report too.
void write_report(const std::string& path, const benchmark::Run& run,
                  nlohmann::ordered_json findings) {
  const benchmark::Identity identity = benchmark::own_identity();
  hide_names(findings, identity);
  auto report = nlohmann::ordered_json::parse(as_json(benchmark::anonymous(run, identity)));
  report.update(findings);
  formats::write_atomically(
      path, report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

// A pipe would get the report twice.
bool can_be_replaced(const std::string& path) {
  const auto status = std::filesystem::status(runtime::path_of(path));
  return path != "-" && (!exists(status) || is_regular_file(status));
}

ExitStatus run_report(const ReportArguments& arguments) {
  const benchmark::Settings& settings = arguments.settings;
  const std::string& path = arguments.output;
  if (can_be_replaced(path)) const formats::OutputFile writable(path);
  benchmark::Runner runner(settings,
                           benchmark::command_line("cltile report", settings, bench_defaults()));
  const CheckArguments check{.device = settings.device,
                             .operations = settings.selection.operations,
                             .types = settings.selection.types};
  std::vector<CheckCell> cells = cells_for(check, runner.context());

  say("step 1 of 3: the devices");
  nlohmann::ordered_json findings{{"complete", false}, {"devices", devices_json(settings.device)}};
  // A driver that crashes or hangs is the very one that a report is wanted on.
  const auto save_progress = [&] {
    if (can_be_replaced(path)) write_report(path, runner.run(), findings);
  };
  save_progress();
  say("step 2 of 3: the check");
  run_cells(cells, settings.device, static_cast<double>(settings.time_limit) * check_time_factor,
            check.jobs);
  findings["check"] = cells_json(cells);
  save_progress();
  say("step 3 of 3: the benchmark");
  measure_device(runner, settings.time_limit);
  findings["complete"] = true;
  write_report(path, runner.run(), findings);

  using State = CheckCell::State;
  const auto count = [&](State state) {
    return std::ranges::count(cells, state, &CheckCell::state);
  };
  for (const std::string& warning : runner.run().warnings) say(warning);
  say(fmt::format("checks: {} passed, {} failed, {} not run; cases: {} of {} timed",
                  count(State::passed), count(State::failed), count(State::not_run),
                  runner.run().results.size(), runner.cases().size()));
  if (count(State::not_run) > 0) say("time ran out in the check; --time-limit 0 runs all of it");
  if (path != "-") say(fmt::format("wrote {}, with no user or host name; nothing was sent", path));
  return count(State::failed) > 0 || runner.run().cltile_failed() ? ExitStatus::failed
                                                                  : ExitStatus::done;
}

}  // namespace

void add_report(CLI::App& app) {
  const auto arguments = std::make_shared<ReportArguments>();
  benchmark::Settings& settings = arguments->settings;
  const Subcommand command(app, "report",
                           "Put the devices' facts, a check and a benchmark in one file to share");
  command.option("-o,--output", "FILE", arguments->output, "The JSON file to write").required();
  command.option("--operation", "LIST", settings.selection.operations, "Only these operations")
      .one_of({"gemm", "rank1", "invert", "solve", "singular-values"});
  command.option("--type", "LIST", settings.selection.types, "Only these types");
  command.option("--time-limit", "SECONDS", settings.time_limit,
                 "For the benchmark (default 120; 0 for none); the check gets five times as long");
  command.device_option(settings.device);
  command.example("Report on the best device", "-o report.json");
  command.run([arguments] { return run_report(*arguments); });
}

}  // namespace cltile::command
