// cltile bench
#include "tools/command/bench.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>

#include "bench/harness/facts.hpp"
#include "bench/harness/schedule.hpp"
#include "bench/peers/clblast.hpp"
#include "bench/peers/limits.hpp"
#include "bench/reports/anonymous.hpp"
#include "bench/reports/comparison.hpp"
#include "bench/reports/data.hpp"
#include "bench/reports/outputs.hpp"
#include "host/runtime/paths.hpp"
#include "tools/command/subcommand.hpp"
#include "tools/formats/error.hpp"
#include "tools/formats/unicode.hpp"

namespace cltile::command {
namespace {

struct BenchArguments {
  benchmark::Settings settings = bench_defaults();
  std::vector<std::string> compared{};
};

std::string text_of_run(const formats::Source& source) {
  constexpr std::size_t most_mebibytes = 64;
  std::string text;
  std::array<char, 1 << 16> buffer{};
  while (const std::size_t count = source(buffer)) {
    text.append(buffer.data(), count);
    if (text.size() > most_mebibytes << 20) {
      throw formats::ContentError("a run's JSON may have at most {} MiB", most_mebibytes);
    }
  }
  return text;
}

// PowerShell's `>` writes UTF-16.
benchmark::Run read_run(const std::string& path) try {
  std::ifstream file;
  if (path != "-") file.open(runtime::path_of(path), std::ios::binary);
  if (file.fail()) {
    throw formats::ContentError("cannot read: {}", std::generic_category().message(errno));
  }
  formats::Input input(formats::source_of(path == "-" ? std::cin : file));
  const char* const encoding = formats::wide_encoding(input.start());
  return benchmark::run_from_json(
      text_of_run(encoding ? formats::as_utf8(input, encoding) : formats::source_of(input)), path);
} catch (const formats::ContentError& error) {
  throw error.in_file(path);
}

ExitStatus compare_runs(const std::vector<std::string>& paths, const benchmark::Outputs& outputs) {
  if (paths.size() > benchmark::most_compared_runs) {
    throw UsageError(
        fmt::format("--compare takes at most {} files", benchmark::most_compared_runs));
  }
  std::vector<benchmark::NamedRun> runs;
  for (const std::string& path : paths) {
    for (const std::string& output : benchmark::paths_of(outputs)) {
      std::error_code missing;
      if (std::filesystem::equivalent(runtime::path_of(path), runtime::path_of(output), missing)) {
        throw UsageError(fmt::format("{} would replace a run that is being compared", output));
      }
    }
    // The folders stay out of the page, since they often hold the user's name.
    runs.push_back({runtime::path_of(path).filename().string(), read_run(path)});
  }
  benchmark::write_comparison(outputs, runs);
  return ExitStatus::done;
}

ExitStatus run_bench(const BenchArguments& arguments) {
  const benchmark::Settings& settings = arguments.settings;
  const std::string options = benchmark::command_line("", settings, bench_defaults());
  if (!arguments.compared.empty()) {
    if (!options.empty()) throw UsageError("--compare measures nothing, so leave out" + options);
    return compare_runs(arguments.compared, settings.outputs);
  }
  benchmark::Runner runner(settings, "cltile bench" + options);
  measure_device(runner, settings.time_limit);
  // A run is made to be shared, and a driver's error can name the user's folders.
  benchmark::Run& run = runner.run();
  run.results = benchmark::anonymous(run, benchmark::own_identity()).results;
  benchmark::write_outputs(settings.outputs, run);
  return run.cltile_failed() ? ExitStatus::failed : ExitStatus::done;
}

}  // namespace

benchmark::Settings bench_defaults() { return {.time_limit = 120}; }

void measure_device(benchmark::Runner& runner, std::size_t time_limit) {
  runner.add_peers(benchmark::clblast_peers(false));
  benchmark::Run& run = runner.run();
  std::cerr << fmt::format(
      "Measuring the limits of {}\nA first run also compiles kernels, which can take minutes and "
      "does not count against the time limit.\n",
      run.device);
  run.limits = benchmark::measure_limits(runner.context());
  const std::size_t count = runner.cases().size();
  std::size_t started = 0;
  run.results = benchmark::measure_within(
      runner.cases(), static_cast<double>(time_limit), [&](const benchmark::Case& job) {
        std::cerr << fmt::format("[{}/{}] {}\n", ++started, count, job.name());
        return runner.measure(job);
      });
  run.skipped = count - started;
  std::cerr << "Measuring the limits again\n";
  runner.finish();
}

void add_bench(CLI::App& app) {
  const auto arguments = std::make_shared<BenchArguments>();
  benchmark::Settings& settings = arguments->settings;
  const Subcommand command(app, "bench", "Measure the device's limits, and cltile beside CLBlast");
  command.files_option("--compare", arguments->compared,
                       "Measure nothing, and set these JSON runs side by side");
  const auto declare = [&](auto&&... option) { command.option(option...); };
  benchmark::declare_measuring_options(settings, declare);
  benchmark::declare_output_options(settings.outputs, declare);
  command.device_option(settings.device);
  command.example("Time the usual cases, and write a page with charts", "--html device.html");
  command.example("Time your own shape in every layout",
                  "--operation gemm --shape 9x450x6 --layout all");
  command.example("Compare two runs that were saved with --json",
                  "--compare before.json after.json --html change.html");
  command.run([arguments] { return run_bench(*arguments); });
}

}  // namespace cltile::command
