// Writing a run where the user asked for it.
#pragma once

#include "bench/harness/settings.hpp"
#include "bench/reports/comparison.hpp"

namespace cltile::benchmark {

std::vector<std::string> paths_of(const Outputs& outputs);

/// Throws now if a file cannot be written, or these cases cannot give the chart.
void check_outputs(const Outputs& outputs, const std::vector<Case>& cases);

bool uses_standard_output(const Outputs& outputs);

/// Prints the tables, on standard error if a file takes standard output, and writes the files.
void write_outputs(const Outputs& outputs, const Run& run);

/// The same for stored runs. One is shown as if it had just ended; several give tables and a page.
void write_comparison(const Outputs& outputs, std::span<const NamedRun> runs);

}  // namespace cltile::benchmark
