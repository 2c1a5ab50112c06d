// The run of `cltile bench`, which `cltile report` makes too.
#pragma once

#include "bench/harness/runner.hpp"

namespace cltile::command {

benchmark::Settings bench_defaults();

/// Times the runner's cases beside CLBlast, with progress on standard error.
void measure_device(benchmark::Runner& runner, std::size_t time_limit);

}  // namespace cltile::command
