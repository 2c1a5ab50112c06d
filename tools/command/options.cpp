#include "tools/command/options.hpp"

#include <utility>

#include "host/plan/elements.hpp"
#include "tools/formats/number.hpp"
#include "tools/formats/write.hpp"

namespace cltile::command {
namespace {

std::string type_names() {
  std::string names;
  for (const Type type : all_types) {
    if (!names.empty()) names += type == all_types.back() ? " or " : ", ";
    names += name_of(type);
  }
  return names;
}

std::optional<std::size_t> count_for(std::size_t file, const std::vector<std::size_t>& counts,
                                     std::string_view option) {
  if (counts.empty()) return std::nullopt;
  if (counts.size() == 1) return counts[0];
  if (file < counts.size()) return counts[file];
  throw UsageError(fmt::format("{} needs one count for all files, or one for each", option));
}

}  // namespace

Type parse_type(const std::string& name) {
  for (const Type type : all_types) {
    if (name == name_of(type) || name == numpy_name(type)) return type;
  }
  throw UsageError(fmt::format("{} is not a type; choose {}", name, type_names()));
}

void add_input_options(const Subcommand& command, MatrixOptions& options) {
  command.device_option(options.device);
  command.parsed_option(
      "--type", "TYPE", [&options](const std::string& name) { options.type = parse_type(name); },
      fmt::format("Compute in {}", type_names()));
  command
      .parsed_option(
          "--decimal", "MARK",
          [&options](const std::string& mark) {
            options.decimal_mark = mark == "comma" ? ',' : '.';
          },
          "The decimal mark of text files, where it is ambiguous")
      .one_of({"point", "comma"});
  command.option(
      "--header-lines", "N", options.header_lines,
      "Skip N lines of text files, even if they look like data; N,M gives each file its own");
  command.option("--label-columns", "N", options.label_columns,
                 "The first N columns of text files label the rows; N,M gives each file its own");
}

formats::TableOptions table_options(const MatrixOptions& options, std::size_t file) {
  return {options.decimal_mark, count_for(file, options.header_lines, "--header-lines"),
          count_for(file, options.label_columns, "--label-columns")};
}

Option add_output_option(const Subcommand& command, MatrixOptions& options) {
  return command.parsed_option(
      "-o,--output", "FILE",
      [&options](const std::string& path) {
        if (path.empty()) throw UsageError("the file's name is empty");
        formats::output_format(path);
        options.output = path;
      },
      "Write the result to this file, not to standard output");
}

Option add_scalar_option(const Subcommand& command, const std::string& name, Scalar& value,
                         const std::string& help) {
  const auto parse = [&value](const std::string& text) {
    const std::optional<formats::ParsedNumber> number = formats::parse_number(text);
    if (!number) throw UsageError(text + " is not a number such as 2, -0.5 or 1+2i");
    if (formats::underflowed(text, number->value))
      throw UsageError(text + " is too small for a double");
    value = number->value;
  };
  return command.parsed_option(name, "X", parse, help);
}

}  // namespace cltile::command
