// Telling the user how far an inverse or a solution can be trusted, on standard error.
#pragma once

#include <cltile/context.hpp>
#include <cltile/error.hpp>
#include <cltile/types.hpp>
#include <span>

namespace cltile::command {

/// How a result was computed.
struct Computation {
  Context context;
  Type type;
  /// The subcommand has --refine, and it was not given.
  bool could_refine = false;
  const char* method = "";
};

void print_report_row(std::string_view label, const std::string& text);

/// Gives the condition number, error and trusted digits of the worst matrix, and says what to do
/// if the digits are few.
void print_report(const Computation& computation, std::span<const Report> reports);

/// The error again, with advice on what to try.
SingularError with_advice(const Computation& computation, const SingularError& error);

}  // namespace cltile::command
