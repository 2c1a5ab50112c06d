// cltile bench
#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "bench/harness/runner.hpp"
#include "bench/peers/clblast.hpp"
#include "bench/peers/limits.hpp"
#include "bench/reports/outputs.hpp"
#include "tools/command/subcommand.hpp"

namespace cltile::command {
namespace {

constexpr std::size_t bench_time_limit = 120;

// The smallest cases go first, so that a slow device loses only its largest to the time limit.
void measure_cases(benchmark::Runner& runner) {
  std::vector<benchmark::Case> cases = runner.cases();
  std::ranges::stable_sort(cases, {}, &benchmark::Case::flops);
  for (std::size_t number = 1; const benchmark::Case& job : cases) {
    if (!runner.admits_case()) continue;
    std::cerr << fmt::format("[{}/{}] {}\n", number++, cases.size(), job.name());
    runner.measure(job);
  }
  std::ranges::sort(runner.run().results, {}, [&](const benchmark::Result& result) {
    return std::ranges::find(runner.cases(), result.job);
  });
}

ExitStatus run_bench(const benchmark::Settings& settings) {
  benchmark::Runner runner(settings);
  runner.add_peers(benchmark::clblast_peers(false));
  benchmark::Run& run = runner.run();
  std::cerr << fmt::format("Measuring the limits of {}\n", run.device);
  run.limits = benchmark::measure_limits(runner.context());
  measure_cases(runner);
  run.settle_fma_limits();
  benchmark::write_outputs(settings.outputs, run);
  return run.cltile_failed() ? ExitStatus::failed : ExitStatus::done;
}

}  // namespace

void add_bench(CLI::App& app) {
  const auto settings = std::make_shared<benchmark::Settings>();
  settings->time_limit = bench_time_limit;
  const Subcommand command(app, "bench", "Measure the device's limits, and cltile beside CLBlast");
  benchmark::declare_options(*settings, [&](auto&&... option) { command.option(option...); });
  command.device_option(settings->device);
  command.example("Time the usual cases, and write a page with charts", "--html device.html");
  command.example("Time your own shape in every layout",
                  "--operation gemm --shape 9x450x6 --layout all");
  command.run([settings] { return run_bench(*settings); });
}

}  // namespace cltile::command
