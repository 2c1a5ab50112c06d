// cltile solve A B
#include <algorithm>
#include <cltile/solve.hpp>
#include <memory>

#include "tools/command/method.hpp"
#include "tools/command/operands.hpp"
#include "tools/command/report.hpp"
#include "tools/command/workspace.hpp"

namespace cltile::command {
namespace {

struct SolveArguments {
  std::string a;
  std::string b;
  MatrixOptions options;
};

ExitStatus run_solve(const SolveArguments& arguments) {
  Workspace workspace(arguments.options);
  const Context& context = workspace.context();
  const auto inputs = workspace.load({arguments.a, arguments.b}, {.takes_half = false});
  const AnyMatrix& a = inputs[0];
  // A vector is as often saved on one line as down the page.
  const bool is_row = inputs[1].rows() == 1 && inputs[1].cols() == a.rows();
  const View b = is_row ? inputs[1].transposed() : View(inputs[1]);
  if (a.rows() != a.cols() || b.rows() != a.rows()) {
    throw UsageError(
        fmt::format("solve: {} and {}, but A must be square and B must have as many rows",
                    describe_operand(arguments.a, a), describe_operand(arguments.b, b)));
  }

  const AnyMatrix x = new_matrix(context, a.type(), b.rows(), b.cols(), b.layout(),
                                 a.batch() == 1 ? b.batch() : a.batch());
  Computation computation{context, a.type()};
  try {
    std::vector<Report> reports;
    computation.method = by_best_method(a, [&](bool definite) {
      reports = solve_batch(context, a, b, x, {.positive_definite = definite});
    });
    workspace.write(x);
    print_report(computation, reports);
  } catch (const SingularError& error) {
    throw with_advice(computation, error);
  }
  return ExitStatus::done;
}

}  // namespace

void add_solve(CLI::App& app) {
  const auto arguments = std::make_shared<SolveArguments>();
  const Subcommand command(app, "solve", "Solve A X = B, and say how many digits to trust");
  command.argument("A", arguments->a, "A square matrix, or a batch of them");
  command.argument("B", arguments->b, "The right-hand sides, one in each column");
  add_output_option(command, arguments->options);
  add_input_options(command, arguments->options);
  command.example("Solve for each column of b.csv, in float", "a.csv b.csv --type float -o x.csv");
  command.run([arguments] { return run_solve(*arguments); });
}

}  // namespace cltile::command
