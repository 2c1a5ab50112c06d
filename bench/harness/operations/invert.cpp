// X = A⁻¹, out of place and with its reports, for an order n.
#include <cltile/invert.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

Operand inversion_matrix(const Context& context, const Case& job) {
  return {context, job.type, job.layout(0), job.sizes[0], job.sizes[0], job.batch};
}

template <bool definite>
class Inversion : public Problem {
 public:
  Inversion(const Context& on, const Case& of)
      : Problem(on, of,
                {definite ? inversion_matrix(on, of).randomize_definite(0)
                          : inversion_matrix(on, of).randomize_invertible(0)},
                inversion_matrix(on, of)) {}

  void call(const Context& on) const override {
    invert_batch(on, inputs[0].view(), output.view(), {.positive_definite = definite});
  }

  double error_of(const Bytes& answer) const override {
    const Numbers probe = output.probe();
    return relative_difference(inputs[0].times(output.times(probe, answer)), probe);
  }
};

std::vector<Sample> inversion_samples() {
  constexpr auto quick = Reach::quick;
  return {
      {kinds::cold, {10}},
      {kinds::cold, {1000}},
      {kinds::square, {10}, quick},
      {kinds::square, {100}, quick},
      {kinds::square, {256}, quick},
      {.kind = kinds::square, .sizes = {512}, .reach = quick, .every_type = true},
      {kinds::square, {600}},
      {kinds::square, {1000}, quick},
      {kinds::square, {1024}},
      {kinds::square, {2048}},
      {kinds::square, {4096}, Reach::gpu},
      {kinds::batch, {3}, Reach::full, 10000},
      {kinds::batch, {4}, quick, 10000},
      {kinds::batch, {6}, Reach::full, 10000},
      {.kind = kinds::batch, .sizes = {8}, .batch = 10000, .every_type = true},
      {kinds::batch, {12}, Reach::full, 10000},
      {kinds::batch, {16}, quick, 10000},
      {kinds::batch, {24}, Reach::full, 10000},
      {kinds::batch, {32}, Reach::full, 10000},
      {kinds::batch, {128}, Reach::full, 100},
  };
}

// A short run has only two of them.
std::vector<Sample> definite_samples() {
  std::vector<Sample> samples = inversion_samples();
  for (Sample& sample : samples) {
    const bool is_kept = sample.sizes[0] == 16 || sample.sizes[0] == 512;
    if (sample.reach == Reach::quick && !is_kept) sample.reach = Reach::full;
  }
  return samples;
}

Sizes random_order(std::mt19937_64& random) { return {99 + random_size(random, 800)}; }

}  // namespace

const Operation invert_operation{
    .name = "invert",
    .dimensions = 1,
    .matrices = 1,
    .bound_by_memory = false,
    .flops = [](std::span<const double> sizes) { return 2 * sizes[0] * sizes[0] * sizes[0]; },
    .samples = inversion_samples,
    .random_sizes = random_order,
    .make_problem = make_problem<Inversion<false>>};

const Operation invert_definite_operation{
    .name = "invert-definite",
    .dimensions = 1,
    .matrices = 1,
    .bound_by_memory = false,
    .flops = [](std::span<const double> sizes) { return sizes[0] * sizes[0] * sizes[0]; },
    .samples = definite_samples,
    .random_sizes = random_order,
    .make_problem = make_problem<Inversion<true>>,
    .form_of = "positive-definite"};

}  // namespace cltile::benchmark
