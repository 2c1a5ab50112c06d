// A stream of samples x into the inverse of I + Σ x·xᴴ/n, enqueued back to back, for shapes n.
#include <cltile/update_inverse.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

Operand streamed_samples(const Context& context, const Case& job) {
  return Operand(context, job.type, col_major, job.sizes[0], updates_in_a_stream, job.batch)
      .randomize(0, 10);
}

class InverseStream : public Problem {
 public:
  InverseStream(const Context& on, const Case& of)
      : Problem(
            on, of, {streamed_samples(on, of)},
            Operand(on, of.type, of.layout(0), of.sizes[0], of.sizes[0], of.batch).set_identity()) {
  }

  void call(const Context& on) const override {
    for (std::size_t step = 0; step < updates_in_a_stream; ++step) {
      const View x = inputs[0].view().column(step);
      update_inverse(on, weight(), x, x.conjugated(), 1, output.view());
    }
  }

  double error_of(const Bytes& answer) const override {
    const auto conjugated = [](Numbers numbers) {
      for (auto& number : numbers) number = conj(number);
      return numbers;
    };
    const Numbers probe = output.probe();
    Numbers image = inputs[0].times(conjugated(inputs[0].transposed().times(conjugated(probe))));
    for (std::size_t at = 0; at < image.size(); ++at) image[at] = probe[at] + weight() * image[at];
    return relative_difference(output.times(image, answer), probe);
  }

  double bytes_moved() const override {
    return inputs[0].bytes() + 2 * updates_in_a_stream * output.bytes();
  }

 private:
  double weight() const { return 1 / static_cast<double>(job.sizes[0]); }
};

std::vector<Sample> stream_samples() {
  return {{kinds::square, {32}},
          {kinds::square, {188}},
          {kinds::square, {1000}},
          {kinds::batch, {8}, Reach::full, 1000}};
}

}  // namespace

const Operation update_inverse_operation{
    .name = "update-inverse",
    .dimensions = 1,
    .matrices = 1,
    .bound_by_memory = true,
    .flops =
        [](std::span<const double> sizes) { return 6 * sizes[0] * sizes[0] * updates_in_a_stream; },
    .samples = stream_samples,
    .random_sizes = nullptr,
    .make_problem = make_problem<InverseStream>};

}  // namespace cltile::benchmark
