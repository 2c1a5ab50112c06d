// The lower triangles of C = A·Aᵀ, for shapes n×k, and of A += x·xᵀ, for an order n.
#include <cltile/operations.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

// The output starts as zeros, so both operations leave the lower triangle of inputs[0] times its
// transpose, with zeros above it.
class TriangleProblem : public Problem {
 public:
  TriangleProblem(const Context& on, const Case& of, const Operand& input)
      : Problem(on, of, {input},
                Operand(on, of.type, of.layout(0), of.sizes[0], of.sizes[0], of.batch)) {}

  double error_of(const Bytes& answer) const override {
    const Numbers probe = output.probe(), mirrored = output.transposed().times(probe, answer);
    const Numbers diagonal = output.diagonal().times(Numbers(job.batch, 1), answer);
    Numbers found = output.times(probe, answer);
    for (std::size_t at = 0; at < found.size(); ++at) {
      found[at] += mirrored[at] - diagonal[at] * probe[at];
    }
    return relative_difference(found, inputs[0].times(inputs[0].transposed().times(probe)));
  }
};

class RankKUpdate : public TriangleProblem {
 public:
  RankKUpdate(const Context& on, const Case& of)
      : TriangleProblem(on, of,
                        Operand(on, of.type, of.layout(0), of.sizes[0], of.sizes[1], of.batch)
                            .randomize(0, exact_bits(of.type, of.sizes[1]))) {}

  void call(const Context& on) const override {
    symmetric_rank_k_update(on, 1, inputs[0].view(), 0, output.view(), Triangle::lower);
  }
  double bytes_moved() const override { return inputs[0].bytes() + output.bytes() / 2; }
};

class SymmetricUpdate : public TriangleProblem {
 public:
  SymmetricUpdate(const Context& on, const Case& of)
      : TriangleProblem(on, of,
                        Operand(on, of.type, row_major, of.sizes[0], 1, of.batch)
                            .randomize(0, 10)
                            .as_vector()) {}

  void call(const Context& on) const override {
    symmetric_rank1_update(on, 1, inputs[0].view(), output.view(), Triangle::lower);
  }
};

std::vector<Sample> rank_k_samples() {
  return {{kinds::square, {256, 256}, Reach::quick}, {kinds::square, {1024, 1024}, Reach::quick}};
}

std::vector<Sample> symmetric_update_samples() {
  return {{kinds::square, {512}, Reach::quick}, {kinds::square, {2048}, Reach::quick}};
}

}  // namespace

const Operation syrk_operation{
    .name = "syrk",
    .dimensions = 2,
    .matrices = 1,
    .bound_by_memory = false,
    .flops = [](std::span<const double> sizes) { return sizes[0] * (sizes[0] + 1) * sizes[1]; },
    .samples = rank_k_samples,
    .random_sizes = nullptr,
    .make_problem = make_problem<RankKUpdate>,
    .form_of = "gemm"};

const Operation syr_operation{
    .name = "syr",
    .dimensions = 1,
    .matrices = 1,
    .bound_by_memory = true,
    .flops = [](std::span<const double> sizes) { return sizes[0] * (sizes[0] + 1); },
    .samples = symmetric_update_samples,
    .random_sizes = nullptr,
    .make_problem = make_problem<SymmetricUpdate>,
    .form_of = "rank1"};

}  // namespace cltile::benchmark
