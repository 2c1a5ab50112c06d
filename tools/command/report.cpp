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

}  // namespace

void print_report(const Computation& computation, std::span<const Report> reports) {
  if (reports.empty()) return;
  const auto row = [](std::string_view label, const std::string& text) {
    std::cerr << fmt::format("{:<18}{}\n", label, text);
  };
  const auto worst = std::ranges::max_element(reports, {}, &Report::error);
  const int digits = trusted_digits(computation, worst->error);

  row("device", computation.context.facts().name);
  row("precision", fmt::format("{}{}", name_of(computation.type),
                               is_emulated(computation) ? ", in pairs of floats" : ""));
  if (reports.size() > 1) {
    row("worst matrix", fmt::format("{} of {}", worst - reports.begin() + 1, reports.size()));
  }
  row("condition number", fmt::format("{:.3e} (rcond {:.3e})", 1 / worst->rcond, worst->rcond));
  row("relative error", fmt::format("about {:.1e}", worst->error));
  row("trusted digits", std::to_string(digits));
  if (digits < (is_double(computation) ? 6 : 4)) {
    std::cerr << "Few digits can be trusted. " << advice_for_few_digits(computation) << '\n';
  }
}

SingularError with_advice(const Computation& computation, const SingularError& error) {
  const char* const advice =
      is_double(computation)
          ? "Look for rows or columns that are zero, not finite, or combinations of others."
          : "It may be singular only in float: try --type double, which runs on every device.";
  return {fmt::format("{}\nNothing was written. {}", error.what(), advice), error.reports()};
}

}  // namespace cltile::command
