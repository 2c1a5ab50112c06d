// Shows device matrices as text, by rows whatever their layout.
#pragma once

#include <cltile/c/print.h>

#include <cltile/context.hpp>
#include <cltile/view.hpp>
#include <cstddef>
#include <iosfwd>

namespace cltile {

enum class PrintStyle {
  plain = CLTILE_PRINT_PLAIN,    ///< aligned columns of numbers
  matlab = CLTILE_PRINT_MATLAB,  ///< an expression to paste into MATLAB or Octave
  numpy = CLTILE_PRINT_NUMPY,    ///< an expression to paste after `import numpy as np`
};

struct PrintOptions {
  /// 17 digits, or as many fewer as still identify each number.
  static constexpr int every_digit = 17;

  PrintStyle style = PrintStyle::plain;
  /// Significant digits. Zero means 6 in the plain style, and every digit in the others.
  int digits = 0;
  /// Shows every element. The styles for pasting always do.
  bool full = false;
  /// A view with more elements than this shows only `edge` rows, columns and matrices at each end.
  std::size_t threshold = 1000;
  std::size_t edge = 3;
};

/// Waits for earlier calls, and reads back only the elements that it shows.
CLTILE_API void print(const Context& context, std::ostream& out, const View& view,
                      const PrintOptions& options = {}, const WaitList& after = {});

}  // namespace cltile
