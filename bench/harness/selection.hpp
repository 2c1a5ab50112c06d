// Which cases a run times.
#pragma once

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {

/// An empty list leaves the choice to the reach.
struct Selection {
  Reach reach = Reach::quick;
  std::vector<std::string> operations{};
  std::vector<std::string> types{};
  std::vector<std::string> kinds{};
  /// In place of the listed shapes: "9x450x6", or "512" for a square.
  std::vector<std::string> shapes{};
  std::size_t batch = 1;  ///< of those shapes
  /// Such as "rcr", or "all".
  std::vector<std::string> layouts{};
  /// For gemm; other operations with random shapes take a quarter as many.
  std::size_t random_shapes = 0;
  std::size_t seed = 1;
};

/// Throws InvalidArgument for a word that it does not know, or if nothing is left.
std::vector<Case> select_cases(const Selection& selection);

}  // namespace cltile::benchmark
