// A·X = B with its reports, for shapes n×r: the order and the right-hand sides.
#include <cltile/factor.hpp>
#include <map>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

Operand system_matrix(const Context& context, const Case& job, std::size_t cols) {
  return {context, job.type, job.layout(0), job.sizes[0], cols, job.batch};
}

class System : public Problem {
 public:
  System(const Context& on, const Case& of)
      : Problem(on, of,
                {system_matrix(on, of, of.sizes[0]).randomize_invertible(0),
                 system_matrix(on, of, of.sizes[1]).randomize(1, 20)},
                system_matrix(on, of, of.sizes[1])) {}

  void call(const Context& on) const override {
    solve_batch(on, inputs[0].view(), inputs[1].view(), output.view());
  }

  double error_of(const Bytes& answer) const override {
    const Numbers probe = output.probe();
    return relative_difference(inputs[0].times(output.times(probe, answer)),
                               inputs[1].times(probe));
  }
};

// Another context, as for a kernel family that is compared, needs factors of its own.
class FactoredSystem : public System {
 public:
  using System::System;

  void call(const Context& on) const override {
    auto own = factors_.find(&on);
    if (own == factors_.end()) own = factors_.emplace(&on, factor(on, inputs[0].view())).first;
    solve_batch(on, own->second, inputs[1].view(), output.view());
  }

 private:
  mutable std::map<const Context*, Factors> factors_;
};

std::vector<Sample> factored_samples() {
  return {{"thin", {256, 1}},
          {"thin", {1000, 1}},
          {"thin", {2048, 1}},
          {"thin", {1000, 32}},
          {kinds::square, {512, 512}}};
}

std::vector<Sample> system_samples() {
  return {
      {kinds::cold, {256, 1}},
      {kinds::square, {100, 100}, Reach::quick},
      {kinds::square, {512, 512}, Reach::quick},
      {kinds::square, {1000, 1000}},
      {"thin", {100, 1}},
      {"thin", {256, 1}},
      {"thin", {512, 1}, Reach::quick},
      {"thin", {1000, 32}},
      {"thin", {2048, 1}},
      {kinds::batch, {3, 1}, Reach::full, 10000},
      {kinds::batch, {8, 1}, Reach::quick, 10000},
      {kinds::batch, {16, 1}, Reach::full, 10000},
      {kinds::batch, {32, 1}, Reach::full, 10000},
  };
}

double system_flops(std::span<const double> sizes) {
  return 2 * sizes[0] * sizes[0] * (sizes[0] / 3 + sizes[1]);
}

}  // namespace

const Operation solve_operation{.name = "solve",
                                .dimensions = 2,
                                .matrices = 1,
                                .bound_by_memory = false,
                                .flops = system_flops,
                                .samples = system_samples,
                                .random_sizes = nullptr,
                                .make_problem = make_problem<System>};

const Operation solve_factored_operation{
    .name = "solve-factored",
    .dimensions = 2,
    .matrices = 1,
    .bound_by_memory = false,
    .flops = [](std::span<const double> sizes) { return 2 * sizes[0] * sizes[0] * sizes[1]; },
    .samples = factored_samples,
    .random_sizes = nullptr,
    .make_problem = make_problem<FactoredSystem>,
    .form_of = "solve"};

}  // namespace cltile::benchmark
