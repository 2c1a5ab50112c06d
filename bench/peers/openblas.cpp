#include "bench/peers/openblas.hpp"

#include <cblas.h>
#include <fmt/core.h>

#include <thread>

#include "bench/harness/operation.hpp"
#include "bench/peers/idle.hpp"
#include "bench/peers/lapack.hpp"

namespace cltile::benchmark {
namespace {

/// An operation on the host. `work` does the matrices from `first` to `end` of the batch. A copy
/// has its own workspace.
struct HostRoutine {
  std::function<void(std::size_t first, std::size_t end)> work;
  /// Restores what `work` destroys. It is not timed, although cltile works out of place.
  std::function<void()> prepare = [] {};
  /// Puts the answer into the output, if it is not there. It is not timed either.
  std::function<void()> collect = [] {};
};

CBLAS_ORDER cblas_order(const View& view) {
  return view.layout() == row_major ? CblasRowMajor : CblasColMajor;
}

// CBLAS takes real scalars by value and complex ones by address.
template <class T>
auto cblas_scalar(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return &value;
  }
}

blasint blas_size(std::size_t size) { return static_cast<blasint>(size); }

template <class T>
const T* host_item(const Operand& operand, std::size_t item) {
  return operand.host().as<T>().data() + item * operand.view().batch_stride();
}

template <class T>
HostRoutine host_gemm(const Problem& problem, T* output) {
  return {[&problem, output](std::size_t first, std::size_t end) {
    const Operand &a = problem.inputs[0], &b = problem.inputs[1];
    const View& c = problem.output.view();
    const auto turn = [&](const Operand& input) {
      return input.view().layout() == c.layout() ? CblasNoTrans : CblasTrans;
    };
    const T one = 1, zero = 0;
    for (std::size_t item = first; item < end; ++item) {
      for_type<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
          cblas_order(c), turn(a), turn(b), blas_size(c.rows()), blas_size(c.cols()),
          blas_size(a.view().cols()), cblas_scalar(one), host_item<T>(a, item),
          blas_size(a.view().ld()), host_item<T>(b, item), blas_size(b.view().ld()),
          cblas_scalar(zero), output + item * c.batch_stride(), blas_size(c.ld()));
    }
  }};
}

// Filling in the other triangle is not timed, although cltile does that too.
template <class T>
HostRoutine host_syrk(const Problem& problem, T* output) {
  const View& c = problem.output.view();
  const auto work = [&a = problem.inputs[0], &c, output](std::size_t, std::size_t) {
    const T one = 1, zero = 0;
    for_type<T>(cblas_ssyrk, cblas_dsyrk, cblas_csyrk, cblas_zsyrk)(
        cblas_order(c), c.layout() == row_major ? CblasUpper : CblasLower,
        a.view().layout() == c.layout() ? CblasNoTrans : CblasTrans, blas_size(c.rows()),
        blas_size(a.view().cols()), cblas_scalar(one), host_item<T>(a, 0), blas_size(a.view().ld()),
        cblas_scalar(zero), output, blas_size(c.ld()));
  };
  return {.work = work, .collect = [&c, output] {
            for (std::size_t i = 0; i < c.rows(); ++i) {
              for (std::size_t j = 0; j < i; ++j) output[i * c.ld() + j] = output[j * c.ld() + i];
            }
          }};
}

// The least that BLAS can do for a real symmetric inverse: one gemv, a dot and a ger for a sample.
template <class T>
HostRoutine host_update_inverse(const Problem& problem, T* output) {
  const std::size_t order = problem.job.sizes[0];
  return {[&problem, output, order, u = std::vector<T>(order)](std::size_t first,
                                                               std::size_t end) mutable {
    const blasint n = blas_size(order);
    for (std::size_t item = first; item < end; ++item) {
      T* inverse = output + item * order * order;
      for (std::size_t step = 0; step < updates_in_a_stream; ++step) {
        const T* x = host_item<T>(problem.inputs[0], item) + step * order;
        for_type<T>(cblas_sgemv, cblas_dgemv)(CblasColMajor, CblasNoTrans, n, n, 1, inverse, n, x,
                                              1, 0, u.data(), 1);
        const T dot = for_type<T>(cblas_sdot, cblas_ddot)(n, x, 1, u.data(), 1);
        for_type<T>(cblas_sger, cblas_dger)(CblasColMajor, n, n, -1 / (static_cast<T>(n) + dot),
                                            u.data(), 1, u.data(), 1, inverse, n);
      }
    }
  }};
}

template <class T>
HostRoutine host_ger(const Problem& problem, T* output) {
  return {[&problem, output](std::size_t first, std::size_t end) {
    const Operand &x = problem.inputs[0], &y = problem.inputs[1];
    const View& a = problem.output.view();
    const T one = 1;
    for (std::size_t item = first; item < end; ++item) {
      for_type<T>(cblas_sger, cblas_dger, cblas_cgeru, cblas_zgeru)(
          cblas_order(a), blas_size(a.rows()), blas_size(a.cols()), cblas_scalar(one),
          host_item<T>(x, item), blas_size(x.view().ld()), host_item<T>(y, item),
          blas_size(y.view().ld()), output + item * a.batch_stride(), blas_size(a.ld()));
    }
  }};
}

template <class T>
HostRoutine host_invert(const Problem& problem, T* output) {
  const std::size_t n = problem.job.sizes[0];
  return {[invert = LapackInverter<T>(n), output, n](std::size_t first, std::size_t end) mutable {
            for (std::size_t item = first; item < end; ++item) invert(output + item * n * n);
          },
          [&problem, output] { std::ranges::copy(problem.inputs[0].host().as<T>(), output); }};
}

template <class T>
HostRoutine host_invert_definite(const Problem& problem, std::span<T> output) {
  const std::size_t n = problem.job.sizes[0];
  return {
      [output, n](std::size_t first, std::size_t end) {
        for (std::size_t item = first; item < end; ++item)
          lapack_invert_definite(&output[item * n * n], n);
      },
      [&problem, output] { std::ranges::copy(problem.inputs[0].host().as<T>(), output.begin()); },
      [output, n] { make_hermitian(output, n); }};
}

// Copies packed matrices of the view's shape from one layout to another.
template <class T>
void rearrange(const View& view, const T* from, Layout from_layout, T* to, Layout to_layout) {
  const std::size_t rows = view.rows(), cols = view.cols();
  for (std::size_t first = 0; first < view.element_count(); first += rows * cols) {
    for (std::size_t col = 0; col < cols; ++col) {
      for (std::size_t row = 0; row < rows; ++row) {
        const auto at = [&](Layout layout) {
          return first + (layout == row_major ? row * cols + col : row + col * rows);
        };
        to[at(to_layout)] = from[at(from_layout)];
      }
    }
  }
}

template <class T>
HostRoutine host_solve(const Problem& problem, T* output) {
  const Case& job = problem.job;
  const auto solver =
      std::make_shared<LapackSolver<T>>(LapackSolver<T>{job.sizes[0], job.sizes[1], job.batch});
  const auto load = [](const Operand& input, std::vector<T>& copy) {
    rearrange(input.view(), host_item<T>(input, 0), input.view().layout(), copy.data(), col_major);
  };
  const bool is_factored = job.operation == &solve_factored_operation;
  if (is_factored) {
    load(problem.inputs[0], solver->a);
    solver->factor();
  }
  return {[solver, is_factored](std::size_t first, std::size_t end) {
            if (is_factored) return solver->substitute();
            for (std::size_t item = first; item < end; ++item) (*solver)(item);
          },
          [&problem, solver, load, is_factored] {
            if (!is_factored) load(problem.inputs[0], solver->a);
            load(problem.inputs[1], solver->b);
          },
          [&x = problem.output.view(), solver, output] {
            rearrange(x, solver->b.data(), col_major, output, x.layout());
          }};
}

template <class T>
HostRoutine host_singular_values(const Problem& problem, T* output) {
  const Case& job = problem.job;
  const auto spectrum =
      std::make_shared<LapackSpectrum<T>>(LapackSpectrum<T>{job.sizes[0], job.batch});
  return {[spectrum, output](std::size_t first, std::size_t end) {
            for (std::size_t item = first; item < end; ++item)
              (*spectrum)(item, output + item * spectrum->order);
          },
          [&problem, spectrum] {
            std::ranges::copy(problem.inputs[0].host().as<T>(), spectrum->a.begin());
          }};
}

template <class T>
std::optional<HostRoutine> host_routine(const Problem& problem, Bytes& output, bool by_syrk) {
  if constexpr (!std::same_as<T, Half>) {
    const Operation* operation = problem.job.operation;
    T* elements = output.as<T>().data();
    if (by_syrk) return host_syrk(problem, elements);
    if (operation == &gemm_operation) return host_gemm(problem, elements);
    if (operation == &rank1_operation) return host_ger(problem, elements);
    if (operation == &invert_operation) return host_invert(problem, elements);
    if (operation == &invert_definite_operation)
      return host_invert_definite(problem, output.as<T>());
    if (operation == &solve_factored_operation && problem.job.batch > 1) return {};
    if (operation == &solve_operation || operation == &solve_factored_operation)
      return host_solve(problem, elements);
    if constexpr (std::is_floating_point_v<T>) {
      if (operation == &update_inverse_operation) return host_update_inverse(problem, elements);
      if (operation == &singular_values_operation) return host_singular_values(problem, elements);
    }
  }
  return {};
}

void run_on_threads(std::vector<HostRoutine>& routines, std::size_t batch) {
  const std::size_t count = routines.size();
  const auto share = [&](std::size_t thread) {
    routines[thread].work(batch * thread / count, batch * (thread + 1) / count);
  };
  std::vector<std::jthread> helpers;
  for (std::size_t thread = 1; thread < count; ++thread) helpers.emplace_back(share, thread);
  share(0);
}

std::optional<Contender> enter_openblas(const Problem& problem, std::size_t loops,
                                        bool by_syrk = false) {
  const auto output = std::make_shared<Bytes>(problem.output.host());
  const auto routine = visit_type(
      problem.job.type, [&]<class T>(T) { return host_routine<T>(problem, *output, by_syrk); });
  if (!routine) return {};
  const auto routines = std::make_shared<std::vector<HostRoutine>>(loops, *routine);
  const auto run = [routines, batch = problem.job.batch] { run_on_threads(*routines, batch); };
  const auto check = [&problem, output, run, steps = *routine] {
    std::ranges::copy(problem.output.host().as(), output->as().begin());
    steps.prepare();
    run();
    steps.collect();
    return problem.error_of(*output);
  };
  const int threads = openblas_get_num_threads();
  return Contender{.run = run,
                   .check = check,
                   .prepare = routine->prepare,
                   .begin_turn = [=] { openblas_set_num_threads(loops > 1 ? 1 : threads); },
                   .end_turn =
                       [=] {
                         openblas_set_num_threads(threads);
                         wait_until_idle();
                       }};
}

}  // namespace

std::vector<Peer> openblas_peers() {
  return {{names::openblas, [](const Problem& problem) { return enter_openblas(problem, 1); }},
          {names::openblas_syrk,
           [](const Problem& problem) -> std::optional<Contender> {
             const auto& inputs = problem.inputs;
             const bool is_symmetric = problem.job.operation == &gemm_operation &&
                                       inputs[0].view().buffer() == inputs[1].view().buffer();
             if (!is_symmetric || problem.job.batch > 1) return {};
             return enter_openblas(problem, 1, true);
           }},
          {names::openblas_threaded, [](const Problem& problem) -> std::optional<Contender> {
             if (problem.job.batch == 1) return {};
             return enter_openblas(problem, openblas_get_num_threads());
           }}};
}

std::string openblas_description() {
  return fmt::format("{} kernels on {} threads ({})", openblas_get_corename(),
                     openblas_get_num_threads(), openblas_get_config());
}

}  // namespace cltile::benchmark
