// A += x·yᵀ, for shapes m×n.
#include <cltile/operations.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

constexpr int update_bits = 10;  // what half holds, and float's products of them are exact

Operand update_vector(const Context& context, const Case& job, unsigned index) {
  return Operand(context, job.type, row_major, job.sizes[index], 1, job.batch, job.stride)
      .randomize(index, update_bits)
      .as_vector();
}

class Update : public Problem {
 public:
  Update(const Context& on, const Case& of)
      : Problem(on, of, {update_vector(on, of, 0), update_vector(on, of, 1)},
                Operand(on, of.type, of.layout(0), of.sizes[0], of.sizes[1], of.batch)
                    .randomize(2, update_bits)) {}

  void call(const Context& on) const override {
    rank1_update(on, 1, inputs[0].view(), inputs[1].view(), output.view());
  }

  double error_of(const Bytes& answer) const override {
    const Numbers probe = output.probe();
    Numbers change = output.times(probe, answer);
    const Numbers before = output.times(probe);
    for (std::size_t index = 0; index < change.size(); ++index) change[index] -= before[index];
    return relative_difference(change, inputs[0].times(inputs[1].transposed().times(probe)));
  }

  double bytes_moved() const override { return Problem::bytes_moved() + output.bytes(); }
};

std::vector<Sample> update_samples() {
  constexpr auto quick = Reach::quick;
  return {
      {kinds::tiny, {8, 7}},
      {kinds::square, {128, 128}, quick},
      {kinds::square, {512, 512}, quick},
      {.kind = kinds::square, .sizes = {2048, 2048}, .reach = quick, .every_type = true},
      {kinds::square, {4096, 4096}, quick},
      {kinds::square, {16384, 16384}, Reach::gpu},
      {"thin", {1000000, 4}, quick},
      {"thin", {4, 1000000}, quick},
      {.kind = kinds::strided, .sizes = {2048, 2048}, .stride = 3},
      {kinds::batch, {4, 4}, Reach::full, 10000},
      {kinds::batch, {32, 32}, Reach::full, 10000},
  };
}

Sizes random_update_sizes(std::mt19937_64& random) {
  const std::size_t rows = random_size(random, 1e6);
  return {rows, (2'000'000 + random() % 4'000'000) / rows};
}

}  // namespace

const Operation rank1_operation{
    .name = "rank1",
    .dimensions = 2,
    .matrices = 1,
    .bound_by_memory = true,
    .flops = [](std::span<const double> sizes) { return 2 * sizes[0] * sizes[1]; },
    .samples = update_samples,
    .random_sizes = random_update_sizes,
    .make_problem = make_problem<Update>};

}  // namespace cltile::benchmark
