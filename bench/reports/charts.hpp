// The charts of a run: rate against size for each operation and type, and a roofline.
#pragma once

#include "bench/harness/result.hpp"
#include "bench/reports/svg.hpp"

namespace cltile::benchmark {

inline constexpr std::string_view roofline_name = "roofline";

/// Such as "gemm/float" wherever there are squares of two sizes, and last "roofline".
std::vector<std::string> chart_names(const std::vector<Case>& cases);

Chart chart_named(std::string_view name, const Run& run);

}  // namespace cltile::benchmark
