// Runs whose figures are chosen, so that no test depends on a speed.
#pragma once

#include "bench/harness/operation.hpp"
#include "bench/harness/result.hpp"

namespace cltile::benchmark {

/// cltile runs at `gflops`, and is `speedup` times as fast as CLBlast.
inline Result made_up_product(std::size_t n, double gflops, double speedup,
                              Type type = Type::float32) {
  const Case job{&gemm_operation, kinds::square, type, {n, n, n}, "rrr"};
  const double seconds = job.flops() / gflops / 1e9;
  return {job, 1e6, 0, {{names::cltile, seconds, 3}, {names::clblast, seconds * speedup, 3}}};
}

inline Run made_up_run(std::string device = "Example") {
  return {.device = std::move(device),
          .limits = {200, 100, 50},
          .results = {made_up_product(100, 40, 2), made_up_product(1000, 160, 8)}};
}

}  // namespace cltile::benchmark
