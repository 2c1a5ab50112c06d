// cltile print A
#include <cltile/print.hpp>
#include <iostream>
#include <memory>

#include "tools/command/operands.hpp"
#include "tools/command/workspace.hpp"
#include "tools/formats/number.hpp"

namespace cltile::command {
namespace {

struct PrintArguments {
  std::string a;
  std::vector<std::size_t> block;
  PrintOptions print;
  MatrixOptions options;
};

View chosen_part(const PrintArguments& arguments, const View& a) {
  const std::vector<std::size_t>& block = arguments.block;
  if (block.empty()) return a;
  if (block.size() != 4) throw UsageError("--block takes four numbers: ROW,COL,ROWS,COLS");
  return a.block(block[0], block[1], block[2], block[3]);
}

AnyMatrix packed(const Context& context, const View& view) {
  AnyMatrix copy(context, view.type(), view.rows(), view.cols(), view.layout(), view.batch());
  const Mapping<std::byte> bytes = copy.map_bytes();
  download_bytes(context, view, bytes);
  return copy;
}

ExitStatus run_print(const PrintArguments& arguments) {
  Workspace workspace(arguments.options);
  const AnyMatrix a = workspace.load({arguments.a}).front();
  const View part = chosen_part(arguments, a);
  if (arguments.options.output) {
    workspace.write(arguments.block.empty() ? a : packed(workspace.context(), part));
  } else {
    print(workspace.context(), std::cout, part, arguments.print);
  }
  return ExitStatus::done;
}

void add_style_options(const Subcommand& command, PrintOptions& print, Option output) {
  const auto set_style = [&print](const std::string& name) {
    print.style = name == "matlab"  ? PrintStyle::matlab
                  : name == "numpy" ? PrintStyle::numpy
                                    : PrintStyle::plain;
  };
  const auto set_digits = [&print](const std::string& text) {
    const std::size_t digits = formats::parse_count(text).value_or(0);
    if (digits < 1 || digits > PrintOptions::every_digit) {
      throw UsageError(fmt::format("{} is not from 1 to {}", text, PrintOptions::every_digit));
    }
    print.digits = static_cast<int>(digits);
  };
  command.parsed_option("--format", "STYLE", set_style, "Columns, or an expression to paste")
      .one_of({"plain", "matlab", "numpy"})
      .excludes(output);
  command.parsed_option("--digits", "N", set_digits, "Significant digits").excludes(output);
  command.flag("--full", print.full, "Show all of a large matrix");
}

}  // namespace

void add_print(CLI::App& app) {
  const auto arguments = std::make_shared<PrintArguments>();
  const Subcommand command(app, "print", "Show a matrix or a block of it, or convert it with -o");
  command.argument("A", arguments->a, "The matrix");
  command.option("--block", "ROW,COL,ROWS,COLS", arguments->block,
                 "Only this block; rows and columns count from 0");
  add_style_options(command, arguments->print, add_output_option(command, arguments->options));
  add_input_options(command, arguments->options);
  command.example("Show the top left 4×4 block", "a.npy --block 0,0,4,4");
  command.example("Convert a Matrix Market file for NumPy", "a.mtx -o a.npy");
  command.run([arguments] { return run_print(*arguments); });
}

}  // namespace cltile::command
