// The options that subcommands share.
#pragma once

#include <cltile/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/subcommand.hpp"
#include "tools/formats/read.hpp"

namespace cltile::command {

struct MatrixOptions {
  std::string device;
  std::optional<Type> type;
  std::optional<char> decimal_mark;
  /// Each is empty, or has one count for all files, or one for each.
  std::vector<std::size_t> header_lines, label_columns;
  std::optional<std::string> output;
};

/// --device, --type, --decimal, --header-lines and --label-columns.
void add_input_options(const Subcommand& command, MatrixOptions& options);
/// -o, whose extension is checked before any work is done.
Option add_output_option(const Subcommand& command, MatrixOptions& options);
/// A real or complex number, such as --alpha.
Option add_scalar_option(const Subcommand& command, const std::string& name, Scalar& value,
                         const std::string& help);

/// The options for the subcommand's file number `file`, from 0. Throws UsageError.
formats::TableOptions table_options(const MatrixOptions& options, std::size_t file);

/// Accepts `name_of(type)` and NumPy's names. Throws UsageError.
Type parse_type(const std::string& name);

}  // namespace cltile::command
