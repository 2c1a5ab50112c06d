#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

Contender on_device(const Problem& problem, std::function<void()> enqueue) {
  const auto run = [&problem, enqueue = std::move(enqueue)] {
    enqueue();
    problem.context.finish();
  };
  const auto check = [&problem, run] {
    problem.output.upload();
    run();
    return problem.error_of(problem.output.download());
  };
  return {.run = run, .check = check};
}

}  // namespace cltile::benchmark
