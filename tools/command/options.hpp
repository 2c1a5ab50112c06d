// The options that subcommands share.
#pragma once

#include <cltile/types.hpp>
#include <optional>
#include <string>

#include "tools/command/subcommand.hpp"
#include "tools/formats/read.hpp"

namespace cltile::command {

struct MatrixOptions {
  std::string device;
  std::optional<Type> type;
  formats::TableOptions table;
  std::optional<std::string> output;
};

/// --device, --type, --decimal and --header-lines.
void add_input_options(const Subcommand& command, MatrixOptions& options);
/// -o, whose extension is checked before any work is done.
Option add_output_option(const Subcommand& command, MatrixOptions& options);
/// A real or complex number, such as --alpha.
Option add_scalar_option(const Subcommand& command, const std::string& name, Scalar& value,
                         const std::string& help);

/// Accepts `name_of(type)` and NumPy's names. Throws UsageError.
Type parse_type(const std::string& name);

}  // namespace cltile::command
