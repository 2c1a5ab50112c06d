// cltile gemm A B
#include <cltile/operations.hpp>
#include <memory>

#include "tools/command/operands.hpp"
#include "tools/command/workspace.hpp"

namespace cltile::command {
namespace {

struct GemmArguments {
  std::string a, b, addend;
  bool transpose_a = false;
  bool transpose_b = false;
  Scalar alpha = 1;
  Scalar beta = 1;
  MatrixOptions options;
};

void check_factors(const GemmArguments& arguments, const View& a, const View& b) {
  if (a.cols() == b.rows()) return;
  const auto describe_factor = [](const std::string& name, const View& factor, bool transposed) {
    return describe_operand(name, factor) + (transposed ? " once transposed" : "");
  };
  const auto advice = [](bool transposed, char factor) {
    return fmt::format(". Did you mean {}--transpose-{}?", transposed ? "to leave out " : "",
                       factor);
  };
  throw UsageError(fmt::format("gemm: {}, so B needs {} rows, but {}{}",
                               describe_factor(arguments.a, a, arguments.transpose_a), a.cols(),
                               describe_factor(arguments.b, b, arguments.transpose_b),
                               a.cols() == b.cols()   ? advice(arguments.transpose_b, 'b')
                               : a.rows() == b.rows() ? advice(arguments.transpose_a, 'a')
                                                      : ""));
}

ExitStatus run_gemm(const GemmArguments& arguments) {
  Workspace workspace(arguments.options);
  const std::vector<AnyMatrix> files = workspace.load(
      {arguments.a, arguments.b, arguments.addend}, {.scalars = {arguments.alpha, arguments.beta}});
  const View a = arguments.transpose_a ? files[0].transposed() : View(files[0]);
  const View b = arguments.transpose_b ? files[1].transposed() : View(files[1]);
  check_factors(arguments, a, b);

  const AnyMatrix c = result_for(files, arguments.addend, a.rows(), b.cols());
  gemm(workspace.context(), arguments.alpha, a, b, arguments.addend.empty() ? 0 : arguments.beta,
       c);
  workspace.write(c);
  return ExitStatus::done;
}

}  // namespace

void add_gemm(CLI::App& app) {
  const auto arguments = std::make_shared<GemmArguments>();
  const Subcommand command(app, "gemm", "Multiply matrices: alpha·A·B + beta·C");
  command.argument("A", arguments->a, "The left factor");
  command.argument("B", arguments->b, "The right factor");
  command.flag("--transpose-a", arguments->transpose_a, "Use the transpose of A");
  command.flag("--transpose-b", arguments->transpose_b, "Use the transpose of B");
  add_scalar_option(command, "--alpha", arguments->alpha, "Scale the product (default 1)");
  const Option add = command.option("--add", "C", arguments->addend, "Add this matrix");
  add_scalar_option(command, "--beta", arguments->beta, "Scale C (default 1)").needs(add);
  add_output_option(command, arguments->options);
  add_input_options(command, arguments->options);
  command.example("Compute XᵀX / 100 for a table with a sample in each row",
                  "x.csv x.csv --transpose-a --alpha 0.01 -o covariance.csv");
  command.run([arguments] { return run_gemm(*arguments); });
}

}  // namespace cltile::command
