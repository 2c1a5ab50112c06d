// The singular values of a square matrix of order n.
#include <cltile/singular_values.hpp>
#include <cmath>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

double sum_of_squares(const Bytes& memory, Type type) {
  double sum = 0;
  visit_type(real_type(type), [&]<class T>(T) {
    for (const T part : memory.as<T>()) sum += std::pow(Scalar(part).re, 2);
  });
  return sum;
}

class Spectrum : public Problem {
 public:
  Spectrum(const Context& on, const Case& of)
      : Problem(on, of,
                {Operand(on, of.type, of.layout(0), of.sizes[0], of.sizes[0], of.batch)
                     .randomize(0, 20)},
                Operand(on, real_type(of.type), row_major, of.sizes[0], 1, of.batch)) {}

  void call(const Context& on) const override {
    singular_values(on, inputs[0].view(), output.view());
  }

  // The values' squares add up to those of the elements.
  double error_of(const Bytes& answer) const override {
    return relative_difference({sum_of_squares(answer, job.type)},
                               {sum_of_squares(inputs[0].host(), job.type)});
  }
};

std::vector<Sample> spectrum_samples() {
  return {{kinds::square, {200}, Reach::quick}, {kinds::square, {500}}, {kinds::square, {1000}}};
}

}  // namespace

const Operation singular_values_operation{
    .name = "singular-values",
    .dimensions = 1,
    .matrices = 1,
    .bound_by_memory = false,
    .flops = [](std::span<const double> sizes) { return 8 * std::pow(sizes[0], 3) / 3; },
    .samples = spectrum_samples,
    .random_sizes = nullptr,
    .make_problem = make_problem<Spectrum>};

}  // namespace cltile::benchmark
