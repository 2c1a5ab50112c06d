// cltile invert A
#include <cltile/invert.hpp>
#include <memory>

#include "tools/command/method.hpp"
#include "tools/command/operands.hpp"
#include "tools/command/report.hpp"
#include "tools/command/workspace.hpp"

namespace cltile::command {
namespace {

struct InvertArguments {
  std::string a;
  bool refine = false;
  MatrixOptions options;
};

ExitStatus run_invert(const InvertArguments& arguments) {
  Workspace workspace(arguments.options);
  const Context& context = workspace.context();
  const AnyMatrix a = workspace.load({arguments.a}, {.takes_half = false}).front();
  require_square("invert", arguments.a, a);

  const AnyMatrix inverse =
      new_matrix(context, a.type(), a.rows(), a.cols(), a.layout(), a.batch());
  Computation computation{context, a.type(), !arguments.refine};
  try {
    std::vector<Report> reports;
    computation.method = by_best_method(a, [&](bool definite) {
      reports = invert_batch(context, a, inverse,
                             {.refine = arguments.refine, .positive_definite = definite});
    });
    workspace.write(inverse, workspace.labels().of_inverse());
    print_report(computation, reports);
  } catch (const SingularError& error) {
    throw with_advice(computation, error);
  }
  return ExitStatus::done;
}

}  // namespace

void add_invert(CLI::App& app) {
  const auto arguments = std::make_shared<InvertArguments>();
  const Subcommand command(app, "invert", "Invert a matrix, and say how many digits to trust");
  command.argument("A", arguments->a, "A square matrix, or a batch of them");
  command.flag("--refine", arguments->refine, "Improve the inverse by Newton steps");
  add_output_option(command, arguments->options);
  add_input_options(command, arguments->options);
  command.example("Invert a table, and save the result for NumPy", "covariance.csv -o inverse.npy");
  command.run([arguments] { return run_invert(*arguments); });
}

}  // namespace cltile::command
