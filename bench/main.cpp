// Every case as a Google Benchmark, beside every peer, and then how the run meets the targets.
#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <cltile/error.hpp>
#include <iostream>

#include "bench/cold.hpp"
#include "bench/harness/facts.hpp"
#include "bench/harness/score.hpp"
#include "bench/peers/clblast.hpp"
#include "bench/peers/cltile.hpp"
#include "bench/peers/cuda.hpp"
#include "bench/peers/limits.hpp"
#include "bench/peers/native.hpp"
#include "bench/peers/openblas.hpp"
#include "bench/peers/viennacl.hpp"
#include "bench/reports/outputs.hpp"

namespace cltile::benchmark {
namespace {

struct Arguments {
  Settings settings{.selection = {.reach = Reach::full, .random_shapes = 16}};
  std::vector<std::string> without{};
  std::string first_call{};
};

void declare_arguments(CLI::App& app, Arguments& arguments) {
  const auto option = [&]<class T>(const char* name, const char* value_name, T& value,
                                   const char* help) {
    CLI::Option* added = app.add_option(name, value, help)->type_name(value_name);
    if constexpr (std::is_integral_v<T>) added->check(CLI::Range(0, 1 << 30).description(""));
    if constexpr (std::same_as<T, std::vector<std::string>>) added->delimiter(',');
    return added;
  };
  declare_measuring_options(arguments.settings, option);
  declare_output_options(arguments.settings.outputs, option);
  option("--device", "DEVICE", arguments.settings.device, "An index or part of a name");
  option("--without", "LIST", arguments.without, "Leave these peers out")
      ->check(CLI::IsMember(
          {"clblast", "tuned", "openblas", "libxsmm", "eigen", "viennacl", "cuda", "emulated"}));
  option(first_call_option, "PEER", arguments.first_call, "")->group("");
  app.footer("Google Benchmark's options, such as --benchmark_filter=REGEX, work too.");
}

void add_every_peer(Runner& runner, const std::vector<std::string>& without) {
  const auto wants = [&](const char* peer) { return std::ranges::count(without, peer) == 0; };
  const Context& context = runner.context();
  Facts& facts = runner.run().facts;
  runner.add_peers({cltile_c_peer(context), cltile_refined_peer(), empty_kernel_peer()});
  if (wants("emulated")) runner.add_peers({cltile_emulated_peer(context)});
  if (wants("clblast")) runner.add_peers(clblast_peers(wants("tuned")));
  if (wants("viennacl")) runner.add_peers(viennacl_peers(context));
  const auto add_loaded = [&](const char* label, const LoadedPeers& loaded) {
    runner.add_peers(loaded.peers);
    facts.emplace_back(label, loaded.description);
  };
  if (wants("cuda")) add_loaded("CUDA", load_cuda_peers(context.facts().name));
  if (wants("libxsmm")) add_loaded(names::libxsmm, load_native_peer("libxsmm", names::libxsmm));
  if (wants("eigen")) add_loaded(names::eigen, load_native_peer("eigen", names::eigen));
  if (wants("openblas")) {
    runner.add_peers(openblas_peers());
    facts.emplace_back("OpenBLAS", openblas_description());
  }
}

// The reported time is cltile's best call. Each peer is a counter: cltile's speed over the peer's.
void report(::benchmark::State& state, const Result& result) {
  const Timing& ours = result.timings.front();
  if (!ours.seconds) return state.SkipWithError(ours.failure.c_str());
  state.SetIterationTime(*ours.seconds);
  state.counters["GFLOP/s"] = result.job.flops() / *ours.seconds / 1e9;
  for (const Timing& timing : std::span(result.timings).subspan(1)) {
    if (timing.seconds) state.counters["vs " + timing.peer] = *timing.seconds / *ours.seconds;
  }
}

// Compiling counts here, because the archive's `run` has to end by the clock.
bool is_past(std::size_t time_limit) {
  static const auto start = std::chrono::steady_clock::now();
  return time_limit > 0 &&
         std::chrono::steady_clock::now() - start >= std::chrono::seconds(time_limit);
}

void register_case(Runner& runner, const Case& job, const std::string& program,
                   std::size_t time_limit) {
  const auto body = [&runner, &job, program, time_limit](::benchmark::State& state) {
    if (is_past(time_limit)) {
      ++runner.run().skipped;
      return state.SkipWithError("past the time limit");
    }
    while (state.KeepRunning()) {
      report(state, runner.run().results.emplace_back(
                        job.kind == kinds::cold ? measure_cold(program, runner.context(), job)
                                                : runner.measure(job)));
    }
  };
  ::benchmark::RegisterBenchmark(job.name().c_str(), body)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(::benchmark::kMicrosecond);
}

std::vector<SpeedTarget> targets_for(const DeviceFacts& facts) {
  if (facts.kind == DeviceKind::cpu) return cpu_targets();
  return facts.vendor == Vendor::nvidia ? nvidia_targets() : std::vector<SpeedTarget>{};
}

std::string recorded_command(const Arguments& arguments) {
  std::string command = command_line("cltile_benchmarks", arguments.settings, Arguments().settings);
  for (const std::string& peer : arguments.without) command += option_words("--without", peer);
  return command;
}

bool run_benchmarks(const Arguments& arguments, const std::string& program) {
  Runner runner(arguments.settings, recorded_command(arguments));
  if (!arguments.first_call.empty()) {
    print_first_call(runner, arguments.first_call);
    return true;
  }
  add_every_peer(runner, arguments.without);
  for (const Case& job : runner.cases()) {
    register_case(runner, job, program, arguments.settings.time_limit);
  }

  const Outputs& outputs = arguments.settings.outputs;
  ::benchmark::ConsoleReporter progress(::benchmark::ConsoleReporter::OO_None);
  progress.SetOutputStream(&std::cerr);
  const std::size_t matched = uses_standard_output(outputs)
                                  ? ::benchmark::RunSpecifiedBenchmarks(&progress)
                                  : ::benchmark::RunSpecifiedBenchmarks();
  Run& run = runner.run();
  if (run.results.empty() && run.skipped == 0) return matched > 0;  // they were only listed

  runner.finish();
  for (const SpeedTarget& target : targets_for(runner.context().facts())) {
    run.scores.push_back(score_of(target, run));
  }
  write_outputs(outputs, run);
  return !run.cltile_failed();
}

}  // namespace
}  // namespace cltile::benchmark

int main(int argc, char** argv) try {
  constexpr int bad_usage = 2;
  CLI::App app("Times cltile beside its peers, and holds the run against the speed targets");
  cltile::benchmark::Arguments arguments;
  cltile::benchmark::declare_arguments(app, arguments);
  static const std::string help = app.help();
  benchmark::Initialize(&argc, argv, [] { std::cout << help; });
  try {
    app.parse(argc, argv);
    return cltile::benchmark::run_benchmarks(arguments, argv[0]) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : bad_usage;
  } catch (const cltile::InvalidArgument& error) {
    std::cerr << error.what() << '\n';
    return bad_usage;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
