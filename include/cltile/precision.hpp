// What a device claims for its arithmetic, beside what a kernel finds.
#pragma once

#include <cltile/c/precision.h>
#include <cltile/context.hpp>

namespace cltile {

using FormatPrecision = cltile_format_precision;
using Precision = cltile_precision;

/// Builds and runs a small kernel for each format, and waits for the context's queue.
CLTILE_API Precision measure_precision(const Context& context);

}  // namespace cltile
