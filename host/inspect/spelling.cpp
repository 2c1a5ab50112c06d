#include "host/inspect/spelling.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cltile::ops {
namespace {

std::string spell_part(double part, Type type, int digits, PrintStyle style) {
  const bool numpy = style == PrintStyle::numpy;
  if (std::isnan(part)) return numpy ? "np.nan" : "NaN";
  if (std::isinf(part)) return fmt::format("{}{}", part < 0 ? "-" : "", numpy ? "np.inf" : "Inf");
  if (numpy && part == 0 && std::signbit(part)) return "-0.0";  // Python's -0 is an integer
  if (digits < PrintOptions::every_digit) return fmt::format("{:.{}g}", part, digits);
  if (real_type(type) == Type::float64) return fmt::format("{}", part);
  return fmt::format("{}", static_cast<float>(part));
}

}  // namespace

std::string spell(std::complex<double> value, Type type, int digits, PrintStyle style) {
  std::string re = spell_part(value.real(), type, digits, style);
  if (!is_complex(type)) return re;
  const std::string im = spell_part(value.imag(), type, digits, style);
  if (style != PrintStyle::plain && !std::isfinite(value.imag())) {
    return fmt::format("complex({},{})", re, im);
  }
  return fmt::format("{}{}{}{}", re, im.starts_with('-') ? "" : "+", im,
                     style == PrintStyle::numpy ? 'j' : 'i');
}

}  // namespace cltile::ops
