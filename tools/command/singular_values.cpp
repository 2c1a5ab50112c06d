// cltile singular-values A
#include <algorithm>
#include <cltile/singular_values.hpp>
#include <memory>

#include "tools/command/operands.hpp"
#include "tools/command/workspace.hpp"

namespace cltile::command {
namespace {

struct SingularValuesArguments {
  std::string a;
  MatrixOptions options;
};

ExitStatus run_singular_values(const SingularValuesArguments& arguments) {
  Workspace workspace(arguments.options);
  const Context& context = workspace.context();
  const AnyMatrix a = workspace.load({arguments.a}, {.takes_half = false}).front();
  const AnyMatrix values = new_matrix(context, real_type(a.type()), std::min(a.rows(), a.cols()), 1,
                                      row_major, a.batch());
  singular_values(context, a, values);
  workspace.write(values);
  return ExitStatus::done;
}

}  // namespace

void add_singular_values(CLI::App& app) {
  const auto arguments = std::make_shared<SingularValuesArguments>();
  const Subcommand command(app, "singular-values",
                           "List a matrix's singular values, largest first");
  command.argument("A", arguments->a, "A matrix of any shape, or a batch of them");
  add_output_option(command, arguments->options);
  add_input_options(command, arguments->options);
  command.example("List those of the variable cov in a MATLAB file", "data.mat:cov");
  command.run([arguments] { return run_singular_values(*arguments); });
}

}  // namespace cltile::command
