// Several runs side by side. They are called A, B, C and so on, and each is held against A.
#pragma once

#include "bench/reports/page.hpp"

namespace cltile::benchmark {

struct NamedRun {
  std::string file;
  Run run;
};

/// As many as a chart has colours for.
inline constexpr std::size_t most_compared_runs = 8;

/// There must be at least two runs. Cases are matched by name.
Page comparison_page(std::span<const NamedRun> runs);

/// The same without the charts, for a terminal.
std::string comparison_text(std::span<const NamedRun> runs);

}  // namespace cltile::benchmark
