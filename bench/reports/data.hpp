// A run for other programs to read.
#pragma once

#include "bench/harness/result.hpp"

namespace cltile::benchmark {

std::string as_json(const Run& run);

/// Reads what `as_json` of this or any earlier release wrote. Throws InvalidArgument, which names
/// the file, for anything else.
Run run_from_json(std::string_view text, const std::string& file);

/// A line for each contender of each case. Spreadsheets take its text as text, never as a formula.
std::string as_csv(const Run& run);

}  // namespace cltile::benchmark
