#include "bench/peers/viennacl.hpp"

#ifdef VIENNACL_WITH_OPENCL

#include <algorithm>
#include <viennacl/linalg/lu.hpp>
#include <viennacl/matrix.hpp>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

// Past this order one call takes seconds on a CPU.
constexpr std::size_t largest_viennacl_order = 512;

/// Solves (PA)X = P. ViennaCL does not pivot, so it gets the rows in order for free.
/// A row-major problem is solved as its transpose.
template <class T>
class ViennaInverter {
 public:
  explicit ViennaInverter(const Problem& problem)
      : n_(problem.job.sizes[0]), factors_(n_, n_), solution_(n_, n_) {
    ordered_.resize(factors_.internal_size());
    permutation_.resize(factors_.internal_size());
    const std::span<const T> a = problem.inputs[0].host().as<T>();
    for (std::size_t pivot = 0; pivot < n_; ++pivot) {
      const auto column = a.subspan(pivot * n_, n_);
      const std::size_t row =
          std::ranges::max_element(column, {}, [](T x) { return std::abs(x); }) - column.begin();
      for (std::size_t col = 0; col < n_; ++col) ordered_[place(pivot, col)] = a[row + col * n_];
      permutation_[place(pivot, row)] = 1;
    }
  }

  void prepare() {
    viennacl::fast_copy(ordered_.data(), ordered_.data() + ordered_.size(), factors_);
    viennacl::fast_copy(permutation_.data(), permutation_.data() + permutation_.size(), solution_);
    viennacl::backend::finish();
  }

  void run() {
    viennacl::linalg::lu_factorize(factors_);
    viennacl::linalg::lu_substitute(factors_, solution_);
    viennacl::backend::finish();
  }

  Bytes answer() const {
    std::vector<T> padded(solution_.internal_size());
    viennacl::fast_copy(solution_, padded.data());
    Bytes packed(n_ * n_ * sizeof(T));
    for (std::size_t col = 0; col < n_; ++col) {
      std::copy_n(&padded[place(0, col)], n_, &packed.as<T>()[col * n_]);
    }
    return packed;
  }

 private:
  std::size_t place(std::size_t row, std::size_t col) const {
    return row + col * factors_.internal_size1();
  }

  std::size_t n_;
  viennacl::matrix<T, viennacl::column_major> factors_, solution_;
  std::vector<T> ordered_, permutation_;
};

template <class T>
Contender vienna_contender(const Problem& problem) {
  const auto inverter = std::make_shared<ViennaInverter<T>>(problem);
  const auto check = [inverter, &problem] {
    inverter->prepare();
    inverter->run();
    return problem.error_of(inverter->answer());
  };
  return {[inverter] { inverter->run(); }, check, [inverter] { inverter->prepare(); }};
}

std::optional<Contender> enter_viennacl(const Problem& problem) {
  const Case& job = problem.job;
  if (job.operation != &invert_operation || job.batch > 1) return {};
  if (job.sizes[0] > largest_viennacl_order) return {};
  if (job.type == Type::float32) return vienna_contender<float>(problem);
  if (job.type != Type::float64 || !problem.context.facts().fp64.supported) return {};
  return vienna_contender<double>(problem);
}

}  // namespace

std::vector<Peer> viennacl_peers(const Context& context) {
  viennacl::ocl::setup_context(0, context.opencl_context(), context.device(), context.queue());
  return {{names::viennacl, enter_viennacl}};
}

}  // namespace cltile::benchmark

#else

std::vector<cltile::benchmark::Peer> cltile::benchmark::viennacl_peers(const Context&) {
  return {};
}

#endif
