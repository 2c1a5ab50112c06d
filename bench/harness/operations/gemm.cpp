// C = A·B, for shapes m×n×k.
#include <cltile/operations.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

Operand product_matrix(const Context& context, const Case& job, unsigned index, std::size_t rows,
                       std::size_t cols) {
  return Operand(context, job.type, job.layout(index), rows, cols, job.batch, job.stride)
      .randomize(index, exact_bits(job.type, job.sizes[2]));
}

std::vector<Operand> factors(const Context& context, const Case& job) {
  const Operand b = product_matrix(context, job, 1, job.sizes[2], job.sizes[1]);
  if (job.kind == kinds::covariance && job.layout(0) != job.layout(1)) return {b.transposed(), b};
  return {product_matrix(context, job, 0, job.sizes[0], job.sizes[2]), b};
}

class Product : public Problem {
 public:
  Product(const Context& on, const Case& of)
      : Problem(on, of, factors(on, of), product_matrix(on, of, 2, of.sizes[0], of.sizes[1])) {}

  void call(const Context& on) const override {
    gemm(on, 1, inputs[0].view(), inputs[1].view(), 0, output.view());
  }

  double error_of(const Bytes& answer) const override {
    const Numbers probe = output.probe();
    return relative_difference(output.times(probe, answer),
                               inputs[0].times(inputs[1].times(probe)));
  }

  double bytes_moved() const override {
    const bool shared = inputs[0].view().buffer() == inputs[1].view().buffer();
    return Problem::bytes_moved() - (shared ? inputs[0].bytes() : 0);
  }
};

// Sides from 3 to 70, with a uniform logarithm. A batch has 10000 products, or as many as fit 2²³
// elements. No rule of a planner may be fitted to these.
std::vector<Sample> with_drawn_batches(std::vector<Sample> samples) {
  std::mt19937_64 random(1);
  const auto side = [&] {
    for (;;) {
      if (const std::size_t size = random_size(random, 70); size >= 3) return size;
    }
  };
  for (int drawn = 0; drawn < 24; ++drawn) {
    const std::size_t m = side(), n = side(), k = side();
    const std::size_t batch = std::min<std::size_t>(10000, (1 << 23) / (m * n + (m + n) * k));
    samples.push_back({kinds::batch, {m, n, k}, Reach::full, batch});
  }
  return samples;
}

std::vector<Sample> product_samples() {
  constexpr auto quick = Reach::quick;
  const auto cube = [](std::size_t n) { return Sizes{n, n, n}; };
  return with_drawn_batches({
      {kinds::tiny, cube(4)},
      {kinds::cold, cube(256)},
      {kinds::square, cube(32), quick},
      {kinds::square, cube(64), quick},
      {.kind = kinds::square, .sizes = cube(128), .reach = quick, .every_type = true},
      {kinds::square, cube(256), quick},
      {kinds::square, cube(512), quick},
      {.kind = kinds::square, .sizes = cube(1000), .every_layout = true},
      {kinds::square, cube(1023)},
      {.kind = kinds::square, .sizes = cube(1024), .reach = quick, .every_type = true},
      {kinds::square, cube(1025)},
      {kinds::square, cube(2048), quick},
      {.kind = kinds::square, .sizes = cube(4096), .reach = Reach::gpu, .every_type = true},
      {kinds::square, cube(8192), Reach::gpu},
      {.kind = kinds::padded, .sizes = cube(1000), .stride = 2048},
      {.kind = "solver", .sizes = {9, 450, 6}, .reach = quick, .every_type = true},
      {"solver", {4096, 6, 4096}, quick},
      {"solver", {2048, 2048, 32}, quick},
      {.kind = kinds::covariance, .sizes = {188, 188, 47750}, .reach = quick, .layouts = "crr"},
      {.kind = kinds::covariance, .sizes = {100, 100, 10000}, .reach = quick, .layouts = "crr"},
      {.kind = kinds::covariance, .sizes = {90, 90, 20000}, .layouts = "crr"},
      {.kind = kinds::covariance, .sizes = {500, 500, 5000}, .layouts = "crr"},
      {.kind = kinds::covariance, .sizes = {1000, 1000, 4000}, .layouts = "crr"},
      {.kind = kinds::covariance, .sizes = {2000, 2000, 2000}, .layouts = "crr"},
      {.kind = kinds::covariance, .sizes = {2, 2, 8000000}, .layouts = "crr"},
      {"network", {1, 1029, 12544}, quick},
      {.kind = "network", .sizes = {8, 3200, 3200}, .reach = quick, .every_type = true},
      {"network", {128, 361, 1152}, quick},
      {kinds::batch, cube(3), Reach::full, 10000},
      {kinds::batch, cube(4), quick, 10000},
      {.kind = kinds::batch, .sizes = cube(8), .batch = 10000, .every_type = true},
      {kinds::batch, cube(16), quick, 10000},
      {kinds::batch, cube(32), Reach::full, 10000},
      {kinds::batch, cube(128), Reach::full, 100},
  });
}

Sizes random_product_sizes(std::mt19937_64& random) {
  for (;;) {
    Sizes sizes{random_size(random, 4096), random_size(random, 4096), random_size(random, 16384)};
    const std::size_t volume = sizes[0] * sizes[1] * sizes[2];
    if (volume >= 10'000 && volume <= 500'000'000) return sizes;
  }
}

}  // namespace

const Operation gemm_operation{
    .name = "gemm",
    .dimensions = 3,
    .matrices = 3,
    .bound_by_memory = false,
    .flops = [](std::span<const double> sizes) { return 2 * sizes[0] * sizes[1] * sizes[2]; },
    .samples = product_samples,
    .random_sizes = random_product_sizes,
    .make_problem = make_problem<Product>};

}  // namespace cltile::benchmark
