// Elements as text.
#pragma once

#include <cltile/print.hpp>
#include <complex>
#include <string>

namespace cltile::ops {

/// One word, such as "1.5" or "1-2i", that the style's reader takes for this value.
std::string spell(std::complex<double> value, Type type, int digits = PrintOptions::every_digit,
                  PrintStyle style = PrintStyle::plain);

}  // namespace cltile::ops
