// A run as one HTML page, with no scripts and nothing to fetch.
#pragma once

#include "bench/harness/result.hpp"

namespace cltile::benchmark {

std::string as_html(const Run& run);

}  // namespace cltile::benchmark
