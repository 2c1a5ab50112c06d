// cltile determinant A
#include <fmt/core.h>

#include <algorithm>
#include <cltile/factor.hpp>
#include <cltile/operations.hpp>
#include <cmath>
#include <complex>
#include <memory>
#include <numbers>

#include "tools/command/method.hpp"
#include "tools/command/operands.hpp"
#include "tools/command/report.hpp"
#include "tools/command/workspace.hpp"

namespace cltile::command {
namespace {

struct DeterminantArguments {
  std::string a;
  MatrixOptions options;
};

// As a decimal number, whose exponent can be far past the range of a double.
std::string spelled_out(std::complex<double> sign, double log_abs, double error, bool is_real) {
  const auto shown = static_cast<int>(std::clamp(-std::log10(error), 1.0, 5.0));
  const double decades = log_abs / std::numbers::ln10;
  const double exponent = std::abs(decades) < 300 ? 0 : std::floor(decades);
  const std::complex<double> digits = sign * std::pow(10, decades - exponent);
  const std::string text =
      is_real ? fmt::format("{:.{}g}", digits.real(), shown)
              : fmt::format("({:.{}g}{:+.{}g}i)", digits.real(), shown, digits.imag(), shown);
  return exponent == 0 ? text : fmt::format("{}e{:+.0f}", text, exponent);
}

ExitStatus run_determinant(const DeterminantArguments& arguments) {
  Workspace workspace(arguments.options);
  const Context& context = workspace.context();
  const AnyMatrix a = workspace.load({arguments.a}, {.takes_half = false}).front();
  require_square("determinant", arguments.a, a);

  const AnyMatrix result = new_matrix(context, a.type(), a.batch(), 2, row_major, 1);
  const AnyMatrix logs = new_matrix(context, real_type(a.type()), a.batch(), 1, row_major, 1);
  Computation computation{context, a.type()};
  double error = 0;
  try {
    std::vector<Report> reports;
    computation.method = by_best_method(a, [&](bool definite) {
      const SolveOptions options{
          .positive_definite = definite, .log_abs_det = logs, .det_sign = result.column(0)};
      reports = factor(context, a, options).reports();
    });
    copy(context, logs, result.column(1));
    workspace.write(result);
    print_report(computation, reports);
    for (const Report& report : reports) error = std::max(error, report.error);
  } catch (const SingularError& failure) {
    throw with_advice(computation, failure);
  }
  if (a.batch() != 1) return ExitStatus::done;
  const std::string text = visit_type(a.type(), [&]<class T>(T) {
    const std::vector<T> pair = download(context, MatrixView<T>(result));
    const Scalar sign(pair[0]);
    const double log_abs = Scalar(pair[1]).re;
    // Rounding a large logarithm costs digits too.
    const double rounding = std::abs(log_abs) * (logs.type() == Type::float32 ? 0x1p-23 : 0x1p-47);
    return spelled_out({sign.re, sign.im}, log_abs, error + rounding, !is_complex(a.type()));
  });
  print_report_row("determinant", text);
  return ExitStatus::done;
}

}  // namespace

void add_determinant(CLI::App& app) {
  const auto arguments = std::make_shared<DeterminantArguments>();
  const Subcommand command(app, "determinant",
                           "Give the sign of det A, and the logarithm of its size");
  command.argument("A", arguments->a, "A square matrix, or a batch of them");
  add_output_option(command, arguments->options);
  add_input_options(command, arguments->options);
  command.example("Print the sign and the logarithm for one matrix", "covariance.csv");
  command.run([arguments] { return run_determinant(*arguments); });
}

}  // namespace cltile::command
