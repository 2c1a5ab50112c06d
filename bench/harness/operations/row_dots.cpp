// Each row of A times the same row of B, for shapes m×n.
#include <cltile/operations.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

class RowDots : public Problem {
 public:
  RowDots(const Context& on, const Case& of)
      : Problem(on, of, {random_matrix(on, of, 0), random_matrix(on, of, 1)},
                Operand(on, of.type, row_major, of.sizes[0], 1, of.batch)) {}

  void call(const Context& on) const override {
    row_dots(on, inputs[0].view(), inputs[1].view(), output.view());
  }

  double error_of(const Bytes& answer) const override {
    return relative_difference(output.times(Numbers(job.batch, 1), answer),
                               inputs[0].row_dots(inputs[1]));
  }
};

std::vector<Sample> row_dots_samples() {
  return {{kinds::square, {512, 512}},
          {kinds::square, {4096, 4096}},
          {.kind = kinds::covariance, .sizes = {50000, 188}, .every_layout = true},
          {kinds::batch, {4, 4}, Reach::full, 10000}};
}

}  // namespace

const Operation row_dots_operation{
    .name = "row-dots",
    .dimensions = 2,
    .matrices = 1,
    .bound_by_memory = true,
    .flops = [](std::span<const double> sizes) { return 2 * sizes[0] * sizes[1]; },
    .samples = row_dots_samples,
    .random_sizes = nullptr,
    .make_problem = make_problem<RowDots>};

}  // namespace cltile::benchmark
