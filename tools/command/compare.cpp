// cltile compare A B
#include <cltile/compare.hpp>
#include <iostream>
#include <memory>

#include "tools/command/workspace.hpp"
#include "tools/formats/number.hpp"

namespace cltile::command {
namespace {

struct CompareArguments {
  std::string a, b;
  std::optional<double> tolerance;
  MatrixOptions options;
};

ExitStatus run_compare(const CompareArguments& arguments) {
  if (arguments.a == "-" && arguments.b == "-") {
    throw UsageError("only one file can be standard input");
  }
  Workspace workspace(arguments.options);
  // One at a time, so that each keeps its own type, with its own denormals and tolerance.
  const AnyMatrix a = workspace.load({arguments.a}).at(0);
  const AnyMatrix b = workspace.load({arguments.b}).at(0);
  const Comparison comparison = compare(workspace.context(), a, b, arguments.tolerance);
  std::cout << comparison.summary;
  return comparison.equal() ? ExitStatus::done : ExitStatus::failed;
}

}  // namespace

void add_compare(CLI::App& app) {
  const auto arguments = std::make_shared<CompareArguments>();
  const Subcommand command(app, "compare", "Say how two matrices differ; exit with 1 if they do");
  command.argument("A", arguments->a, "The matrix in doubt");
  command.argument("B", arguments->b, "The reference");
  const auto set_tolerance = [&tolerance = arguments->tolerance](const std::string& text) {
    const std::optional<formats::ParsedNumber> number = formats::parse_number(text);
    if (!number || number->value.imag() != 0) throw UsageError(text + " is not a real number");
    tolerance = number->value.real();
  };
  command.parsed_option("--tolerance", "X", set_tolerance,
                        "The largest error, relative to B's largest element (default 1e-12; 1e-5 "
                        "with a float file, 2e-3 with a half one)");
  add_input_options(command, arguments->options);
  command.example("Hold a result against MATLAB's", "ours.npy matlab.mat --tolerance 1e-5");
  command.run([arguments] { return run_compare(*arguments); });
}

}  // namespace cltile::command
