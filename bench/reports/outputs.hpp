// Writing a run where the user asked for it.
#pragma once

#include "bench/harness/result.hpp"
#include "bench/harness/settings.hpp"

namespace cltile::benchmark {

/// Throws now if a file cannot be written, or these cases cannot give the chart.
void check_outputs(const Outputs& outputs, const std::vector<Case>& cases);

bool uses_standard_output(const Outputs& outputs);

/// Prints the tables, on standard error if a file takes standard output, and writes the files.
void write_outputs(const Outputs& outputs, const Run& run);

}  // namespace cltile::benchmark
