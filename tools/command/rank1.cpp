// cltile rank1 X Y
#include <cltile/operations.hpp>
#include <cstring>
#include <memory>

#include "tools/command/operands.hpp"
#include "tools/command/workspace.hpp"

namespace cltile::command {
namespace {

struct Rank1Arguments {
  std::string x, y, addend;
  bool conjugate = false;
  Scalar alpha = 1;
  MatrixOptions options;
};

View as_column(const std::string& name, const AnyMatrix& matrix) {
  if (matrix.cols() == 1) return matrix;
  if (matrix.rows() == 1) return matrix.transposed();
  throw UsageError(fmt::format("rank1: {}, but a vector has one row or one column",
                               describe_operand(name, matrix)));
}

ExitStatus run_rank1(const Rank1Arguments& arguments) {
  Workspace workspace(arguments.options);
  const std::vector<AnyMatrix> files =
      workspace.load({arguments.x, arguments.y, arguments.addend}, {.scalars = {arguments.alpha}});
  const View x = as_column(arguments.x, files[0]);
  const View y = as_column(arguments.y, files[1]);

  const AnyMatrix a = result_for(files, arguments.addend, x.rows(), y.rows());
  if (arguments.addend.empty() && !a.empty()) {
    const Mapping<std::byte> bytes = a.map_bytes();
    std::memset(bytes.data(), 0, bytes.size());  // `fill` would compile another kernel
  }
  rank1_update(workspace.context(), arguments.alpha, x, arguments.conjugate ? y.conjugated() : y,
               a);
  workspace.write(a);
  return ExitStatus::done;
}

}  // namespace

void add_rank1(CLI::App& app) {
  const auto arguments = std::make_shared<Rank1Arguments>();
  const Subcommand command(app, "rank1", "Form an outer product: A + alpha·x·yᵀ");
  command.argument("X", arguments->x,
                   "A row or column, with an element for each row of the result");
  command.argument("Y", arguments->y, "A row or column, with an element for each column");
  command.flag("--conjugate", arguments->conjugate, "Conjugate Y");
  add_scalar_option(command, "--alpha", arguments->alpha, "Scale the product (default 1)");
  command.option("--add", "A", arguments->addend, "Add this matrix");
  add_output_option(command, arguments->options);
  add_input_options(command, arguments->options);
  command.example("Compute A + 2·x·yᵀ", "x.csv y.csv --alpha 2 --add a.csv -o updated.csv");
  command.run([arguments] { return run_rank1(*arguments); });
}

}  // namespace cltile::command
