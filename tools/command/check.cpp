// cltile check
#include "tools/command/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cltile/error.hpp>
#include <iostream>
#include <memory>

#include "host/internals.hpp"
#include "host/plan/family.hpp"
#include "tools/command/options.hpp"

namespace cltile::command {
namespace {

bool is_chosen(const std::vector<std::string>& chosen, std::string_view name) {
  return chosen.empty() || std::ranges::find(chosen, name) != chosen.end();
}

// A family that was asked for by name must be usable.
std::vector<Kernels> usable_families(const CheckArguments& arguments, const Context& context) {
  std::vector<Kernels> usable;
  const bool are_named = !arguments.families.empty();
  for (const Kernels family : plan::forcible_kernels()) {
    if (!is_chosen(arguments.families, name_of(family))) continue;
    if (!are_named && family != Kernels::clblast &&
        !plan::family_of(family).is_meant_for(context.facts()))
      continue;
    try {
      usable.push_back(Context(context.queue(), {.kernels = family}).kernels());
    } catch (const Unsupported& error) {
      if (are_named) throw;
      say(fmt::format("left out: {}", error.what()));
    }
  }
  return usable;
}

void print_setting(const Context& context) {
  const DeviceFacts& facts = context.facts();
  const bool flushes = Internals(context).target().flush_denormals || !facts.fp32.denormals;
  std::cout << fmt::format(
      "cltile {} on {}\n\n- platform: {}, driver {}\n- version: {}\n"
      "- {} with {} units; uses the {} kernels; double is {}; float denormals are {}\n",
      cltile_version(), facts.name, facts.platform, facts.driver, facts.version,
      name_of(facts.kind), facts.compute_units, name_of(context.kernels()),
      context.emulates_double() ? "emulated" : "native", flushes ? "flushed" : "kept");
}

ExitStatus run_check(const CheckArguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  if (arguments.jobs == 0) throw UsageError("check: --jobs must be at least 1");
  const Context context(ContextOptions{.device = arguments.device});
  std::vector<CheckCell> cells = cells_for(arguments, context);
  if (!arguments.cell_file.empty()) {
    run_cell(cells.front(), arguments.device);
    save_cell(cells.front(), arguments.cell_file);
    return ExitStatus::done;
  }
  print_setting(context);
  std::cout << std::endl;  // flushed, in case a driver crashes
  run_cells(cells, arguments.device, static_cast<double>(arguments.time_limit), arguments.jobs);
  print_cells(std::cout, cells);

  using State = CheckCell::State;
  const auto count = [&](State state) {
    return std::ranges::count(cells, state, &CheckCell::state);
  };
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::cout << fmt::format("\n{} passed and {} failed in {:.0f} s.\n", count(State::passed),
                           count(State::failed), taken.count());
  if (count(State::not_run) > 0) {
    std::cout << fmt::format(
        "INCOMPLETE: {} were not run, because building kernels used up the time. To run them "
        "all, add --time-limit 0.\n",
        count(State::not_run));
  }
  return count(State::failed) > 0 ? ExitStatus::failed : ExitStatus::done;
}

}  // namespace

std::vector<CheckCell> cells_for(const CheckArguments& arguments, const Context& context) {
  std::vector<Type> types(all_types.begin(), all_types.end());
  if (!arguments.types.empty()) {
    std::erase_if(types, [&](Type type) {
      return std::ranges::count(arguments.types, type, parse_type) == 0;
    });
  }
  std::vector<CheckCell> cells;
  for (const Kernels family : usable_families(arguments, context)) {
    for (const ops::Operation* operation : ops::operations) {
      for (const ops::Exercise& exercise : operation->exercises) {
        const bool is_named = is_chosen(arguments.operations, exercise.name) ||
                              (&exercise == &operation->exercises.front() &&
                               is_chosen(arguments.operations, operation->name));
        if (exercise.body == nullptr || !is_named) continue;
        if (family == Kernels::clblast && !exercise.runs_on_clblast) continue;
        for (const Type type : types) {
          if (operation->takes(type)) cells.push_back({&exercise, type, family});
        }
      }
    }
  }
  if (cells.empty()) throw UsageError("check: these options leave nothing to check");
  // What matters most comes first, in case time runs out: every operation in float, then in double.
  std::ranges::stable_sort(cells, {}, [&](const CheckCell& cell) {
    return std::pair(cell.family != context.kernels(), cell.type);
  });
  return cells;
}

void add_check(CLI::App& app) {
  const auto arguments = std::make_shared<CheckArguments>();
  const Subcommand command(app, "check",
                           "Test every operation, type and kernel family on a device");
  std::vector<std::string> operations;
  std::vector<std::string> families;
  for (const ops::Operation* operation : ops::operations) {
    for (const ops::Exercise& exercise : operation->exercises) {
      if (exercise.body == nullptr) continue;
      for (const std::string_view name : {operation->name, exercise.name}) {
        if (std::ranges::count(operations, name) == 0) operations.emplace_back(name);
      }
    }
  }
  for (const Kernels family : plan::forcible_kernels()) families.emplace_back(name_of(family));
  command.option("--operation", "NAMES", arguments->operations, "Only these operations")
      .one_of(operations);
  command.option("--type", "TYPES", arguments->types, "Only these types");
  command.option("--kernels", "FAMILIES", arguments->families, "Only these families")
      .one_of(families);
  command.option("--time-limit", "SECONDS", arguments->time_limit,
                 "Leave out what does not fit in this time (default 60; 0 for no limit)");
  command.option("--jobs", "N", arguments->jobs,
                 "Processes at a time (default: the cores, 2 to 8); 1 runs everything in this one");
  command.option("--save-cell", "FILE", arguments->cell_file, "").hidden();
  command.device_option(arguments->device);
  command.example("Test float products and inverses, however long compiling takes",
                  "--operation gemm,invert --type float --time-limit 0");
  command.run([arguments] { return run_check(*arguments); });
}

}  // namespace cltile::command
