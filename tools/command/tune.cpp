// cltile tune
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <iostream>
#include <map>
#include <memory>

#include "host/internals.hpp"
#include "host/runtime/options.hpp"
#include "host/runtime/paths.hpp"
#include "tools/command/options.hpp"
#include "tools/command/tuner.hpp"
#include "tools/formats/output_file.hpp"

namespace cltile::command {
namespace {

using runtime::TuningEntry;

struct TuneArguments {
  std::string device, output;
  std::vector<std::string> types;
  double seconds = 120;
  std::size_t side = 0;
  bool restart = false;
};

volatile std::sig_atomic_t tuning_was_interrupted = 0;

// A second signal ends the process at once. The file is whole at any moment.
void stop_after_this_trial(int signal) {
  tuning_was_interrupted = 1;
  std::signal(signal, SIG_DFL);
}

Context context_for_tuning(const TuneArguments& arguments) {
  ContextOptions options{.device = arguments.device,
                         .tuning_file = std::string(runtime::no_tuning_file),
                         .no_disk_cache = true};
  options.kernels = Context(options).kernels();
  if (options.kernels == Kernels::clblast) throw UsageError("tune: CLBlast has its own tuners");
  return Context(options);
}

std::filesystem::path file_to_tune(const TuneArguments& arguments) {
  const std::string named =
      runtime::with_environment({.tuning_file = arguments.output}).tuning_file;
  if (!named.empty() && named != runtime::no_tuning_file) return runtime::path_of(named);
  std::filesystem::path path = runtime::default_tuning_file();
  if (path.empty()) throw UsageError("tune: there is no home folder, so name a file with -o");
  std::error_code reported_on_writing;
  std::filesystem::create_directories(path.parent_path(), reported_on_writing);
  return path;
}

std::vector<Type> types_to_tune(const TuneArguments& arguments, const plan::Target& target) {
  std::vector<Type> named;
  for (const std::string& name : arguments.types) named.push_back(parse_type(name));
  std::vector<Type> types;
  for (const Type type : all_types) {
    const bool is_named = std::ranges::count(named, type) > 0;
    const bool has_choices = !target.emulates(type) && !candidate_blockings(target, type).empty();
    if (is_named && !has_choices) {
      throw UsageError(fmt::format("tune: {} has nothing to tune on this device", name_of(type)));
    }
    if (is_named || (named.empty() && has_choices)) types.push_back(type);
  }
  return types;
}

// The file's entries, of which this run changes one for each of its types.
class TuningRun {
 public:
  explicit TuningRun(const TuneArguments& arguments)
      : context_(context_for_tuning(arguments)),
        types_(types_to_tune(arguments, target())),
        path_(file_to_tune(arguments)),
        side_(arguments.side) {
    try {
      if (std::error_code absent; exists(path_, absent))
        entries_ = runtime::read_tuning_file(path_);
    } catch (const InvalidArgument&) {
      if (!arguments.restart) throw;
    }
    for (const Type type : types_) resume(type, arguments.restart);
    save();  // finds out now if the file cannot be written
  }

  std::size_t untried() const { return untried_.size(); }

  void try_next() {
    const auto [type, blocking] = untried_.begin()->second;
    const Tuner& tuner = tuners_.try_emplace(type, context_, type, side_).first->second;
    TuningEntry& entry = entry_for(type);
    entry.trials.push_back(tuner.try_blocking(blocking));
    entry.blocking = best_blocking(entry.trials, candidate_blockings(target(), type).front());
    untried_.erase(untried_.begin());
    save();
  }

  void print_results() {
    std::cout << fmt::format("{}, {} kernels\n", context_.facts().name, name_of(target().family));
    for (const Type type : types_) {
      const TuningEntry& entry = entry_for(type);
      double speedup = 1;
      for (const auto& trial : entry.trials) {
        if (trial.blocking == entry.blocking && trial.failure.empty()) speedup = trial.speedup;
        if (trial.failure.empty()) continue;
        say(fmt::format("{} with {}: {}", name_of(type), runtime::describe(trial.blocking),
                        trial.failure));
      }
      std::cout << fmt::format("{:15}{:.2f}× the default, {} tried: {}\n", name_of(type), speedup,
                               entry.trials.size(), runtime::describe(entry.blocking));
    }
    std::cout << "Saved in " << path_.string() << '\n';
  }

 private:
  const plan::Target& target() const { return Internals(context_).target(); }

  TuningEntry& entry_for(Type type) {
    const TuningEntry fresh{context_.facts().name, context_.facts().driver, target().family, type};
    for (TuningEntry& entry : entries_) {
      if (std::tie(entry.device, entry.driver, entry.family, entry.type) ==
          std::tie(fresh.device, fresh.driver, fresh.family, type)) {
        return entry;
      }
    }
    return entries_.emplace_back(fresh);
  }

  void resume(Type type, bool restart) {
    const std::vector<plan::Blocking> candidates = candidate_blockings(target(), type);
    TuningEntry& entry = entry_for(type);
    // The default is tried first. Without it, the speedups are over that of an earlier release.
    const bool is_stale =
        std::ranges::count(entry.trials, candidates.front(), &runtime::TuningTrial::blocking) == 0;
    std::erase_if(entry.trials, [&](const runtime::TuningTrial& trial) {
      return restart || is_stale || std::ranges::count(candidates, trial.blocking) == 0;
    });
    entry.blocking = best_blocking(entry.trials, candidates.front());
    for (std::size_t rank = 0; rank < candidates.size(); ++rank) {
      if (std::ranges::count(entry.trials, candidates[rank], &runtime::TuningTrial::blocking) ==
          0) {
        untried_.emplace(rank, std::pair(type, candidates[rank]));
      }
    }
  }

  void save() const { formats::write_atomically(path_.string(), runtime::format_tuning(entries_)); }

  Context context_;
  std::vector<Type> types_;
  std::filesystem::path path_;
  std::size_t side_;
  std::vector<TuningEntry> entries_;
  // By rank, so that every type gets its likeliest candidates before time runs out.
  std::multimap<std::size_t, std::pair<Type, plan::Blocking>> untried_;
  std::map<Type, Tuner> tuners_;
};

void show_tuning_progress(double share, std::size_t untried) {
  constexpr int width = 30;
  const auto filled = static_cast<std::size_t>(std::min(share, 1.0) * width);
  std::cerr << fmt::format("\r[{:<{}}] {:3} to try", std::string(filled, '#'), width, untried)
            << std::flush;
}

ExitStatus run_tune(const TuneArguments& arguments) {
  if (!(arguments.seconds > 0)) throw UsageError("tune: --seconds must be positive");
  if (arguments.side != 0 && (arguments.side < 128 || arguments.side > 8192)) {
    throw UsageError("tune: --size must be from 128 to 8192");
  }
  if (arguments.output == "-") throw UsageError("tune: -o needs a file, to resume from");
  const auto start = std::chrono::steady_clock::now();
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, stop_after_this_trial);
  TuningRun run(arguments);

  const auto planned = static_cast<double>(std::max<std::size_t>(run.untried(), 1));
  for (bool is_first = true;; is_first = false) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    const double share = std::max(spent.count() / arguments.seconds,
                                  1 - static_cast<double>(run.untried()) / planned);
    show_tuning_progress(share, run.untried());
    if (run.untried() == 0 || tuning_was_interrupted != 0 || (share >= 1 && !is_first)) break;
    run.try_next();
  }
  std::cerr << '\n';
  run.print_results();
  if (run.untried() > 0) say(fmt::format("run tune again to try the other {}", run.untried()));
  return ExitStatus::done;
}

}  // namespace

void add_tune(CLI::App& app) {
  const auto arguments = std::make_shared<TuneArguments>();
  const Subcommand command(app, "tune", "Find this device's fastest gemm tiles, and save them");
  command.option("--seconds", "S", arguments->seconds,
                 "Start no trial after this long (default 120). Another run resumes");
  command.option("--type", "TYPES", arguments->types, "Tune only these types");
  command.option("--size", "N", arguments->side, "Time N×N products (default: by the device)");
  command.flag("--restart", arguments->restart, "Forget earlier trials, or replace a damaged file");
  command.option("-o,--output", "FILE", arguments->output,
                 "The tuning file (default: CLTILE_TUNING, or the user's own)");
  command.device_option(arguments->device);
  command.example("Spend a minute on float products", "--type float --seconds 60");
  command.run([arguments] { return run_tune(*arguments); });
}

}  // namespace cltile::command
