#include "tools/command/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>

namespace cltile::command {
namespace {

bool is_double(const Computation& computation) {
  return real_type(computation.type) == Type::float64;
}

bool is_emulated(const Computation& computation) {
  return is_double(computation) && computation.context.emulates_double();
}

/// The decimal digits that the arithmetic carries.
int working_digits(const Computation& computation) {
  return is_emulated(computation) ? 13 : is_double(computation) ? 16 : 7;
}

int trusted_digits(const Computation& computation, double error) {
  const double most = working_digits(computation);
  return static_cast<int>(std::clamp(std::floor(-std::log10(error)), 0.0, most));
}

std::string advice_for_few_digits(const Computation& computation) {
  std::string advice =
      "The matrix is close to singular, so errors in its entries grow in the result.";
  if (!is_double(computation)) {
    advice += "\nUse --type double, which runs on every device, on data never rounded to float.";
  }
  if (computation.could_refine) advice += "\nAdd --refine to recover digits lost to rounding.";
  if (is_double(computation)) {
    advice += "\nLook for rows or columns that nearly repeat, or add a little to the diagonal.";
  }
  return advice;
}

std::string_view advice_for(Cause cause, bool in_double) {
  if (cause == Cause::not_finite) return "Look for missing values in the input.";
  if (!in_double) {
    return cause == Cause::singular
               ? "It may be singular only in float: try --type double, which runs on every device."
               : "Try --type double, which runs on every device.";
  }
  if (cause == Cause::singular)
    return "Look for rows or columns that are zero or combinations of others.";
  return cause == Cause::growing_pivots ? "Put the columns in another order."
                                        : "Change the units of the input.";
}

}  // namespace

void print_report_row(std::string_view label, const std::string& text) {
  std::cerr << fmt::format("{:<18}{}\n", label, text);
}

void print_report(const Computation& computation, std::span<const Report> reports) {
  if (reports.empty()) return;
  const auto worst = std::ranges::max_element(reports, {}, &Report::error);
  const int digits = trusted_digits(computation, worst->error);

  print_report_row("device", computation.context.facts().name);
  print_report_row("precision",
                   fmt::format("{}{}", name_of(computation.type),
                               is_emulated(computation) ? ", in pairs of floats" : ""));
  print_report_row("method", computation.method);
  if (reports.size() > 1) {
    print_report_row("worst matrix",
                     fmt::format("{} of {}", worst - reports.begin() + 1, reports.size()));
  }
  print_report_row("condition number",
                   fmt::format("{:.3e} (rcond {:.3e})", 1 / worst->rcond, worst->rcond));
  print_report_row("relative error", fmt::format("about {:.1e}", worst->error));
  print_report_row("trusted digits", std::to_string(digits));
  if (digits < (is_double(computation) ? 6 : 4)) {
    std::cerr << "Few digits can be trusted. " << advice_for_few_digits(computation) << '\n';
  }
}

SingularError with_advice(const Computation& computation, const SingularError& error) {
  const auto cause =
      std::ranges::find_if(error.causes(), [](Cause each) { return each != Cause::none; });
  const std::string_view advice =
      cause == error.causes().end() ? "" : advice_for(*cause, is_double(computation));
  return {fmt::format("{}\nNothing was written. {}", error.what(), advice), error.reports(),
          error.causes()};
}

}  // namespace cltile::command
