// C = 2·A − B, for shapes m×n.
#include <cltile/operations.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

class Addition : public Problem {
 public:
  Addition(const Context& on, const Case& of)
      : Problem(on, of, {random_matrix(on, of, 0), random_matrix(on, of, 1)},
                random_matrix(on, of, 2)) {}

  void call(const Context& on) const override {
    add(on, 2, inputs[0].view(), -1, inputs[1].view(), output.view());
  }

  double error_of(const Bytes& answer) const override {
    const Numbers probe = output.probe(), second = inputs[1].times(probe);
    Numbers expected = inputs[0].times(probe);
    for (std::size_t at = 0; at < expected.size(); ++at)
      expected[at] = 2.0 * expected[at] - second[at];
    return relative_difference(output.times(probe, answer), expected);
  }
};

std::vector<Sample> addition_samples() {
  return {{kinds::square, {512, 512}},
          {kinds::square, {4096, 4096}},
          {kinds::covariance, {50000, 188}},
          {kinds::batch, {4, 4}, Reach::full, 10000}};
}

}  // namespace

const Operation add_operation{
    .name = "add",
    .dimensions = 2,
    .matrices = 1,
    .bound_by_memory = true,
    .flops = [](std::span<const double> sizes) { return 3 * sizes[0] * sizes[1]; },
    .samples = addition_samples,
    .random_sizes = nullptr,
    .make_problem = make_problem<Addition>};

}  // namespace cltile::benchmark
