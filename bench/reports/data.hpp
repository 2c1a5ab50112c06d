// A run for other programs to read.
#pragma once

#include "bench/harness/result.hpp"

namespace cltile::benchmark {

std::string as_json(const Run& run);

/// A line for each contender of each case. Spreadsheets take its text as text, never as a formula.
std::string as_csv(const Run& run);

}  // namespace cltile::benchmark
